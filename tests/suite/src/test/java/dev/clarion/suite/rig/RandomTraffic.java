package dev.clarion.suite.rig;

import static java.util.Arrays.asList;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Threads that each stream through their own queues, from fresh and reused buffers, and print all that they observe.
 * They keep each buffer until its transfer has ended, as a game on stock must.
 */
public final class RandomTraffic {
    private static final int THREADS = 3;
    private static final int ROUNDS = 8;
    private static final int LARGEST = 400 << 10;

    private final Binding cl;
    private final boolean hasHandlers;
    private final Random random;
    private final StringBuilder transcript = new StringBuilder();
    private final String name;
    private final Object device;
    private final ByteBuffer reused = ByteBuffer.allocateDirect(LARGEST);
    private final List<Object> events = new ArrayList<>();
    private final List<ByteBuffer> inUse = new ArrayList<>();
    private final List<Heard<Integer>> handlers = new ArrayList<>();
    private Object queue;

    private RandomTraffic(Binding cl, Object device, boolean hasHandlers, int seed, int thread) {
        this.cl = cl;
        this.device = device;
        this.hasHandlers = hasHandlers;
        random = new Random(31L * seed + thread);
        name = "seed " + seed + " thread " + thread;
    }

    /** The arguments are the number of programs, and whether they have handlers. */
    public static void run(Binding cl, String[] arguments) throws Exception {
        Object[] devices = IntStream.range(0, THREADS).mapToObj(thread -> cl.newBuffer(LARGEST)).toArray();
        for (int program = 0; program < Integer.parseInt(arguments[0]); program++) {
            int seed = program;
            String[] transcripts = new String[THREADS];
            Threads.race(THREADS, thread -> transcripts[thread] =
                    new RandomTraffic(cl, devices[thread], Boolean.parseBoolean(arguments[1]), seed, thread).play());
            System.out.print("\n" + String.join("", transcripts));
        }
    }

    private String play() {
        queue = cl.newQueue(true);
        for (int round = 0; round < ROUNDS; round++) {
            List<Runnable> kinds = asList(this::stream, this::stream, this::relay, this::scatter, this::failGate);
            kinds.get(random.nextInt(kinds.size())).run();
            for (Heard<Integer> handler : handlers) say("heard", handler.awaitOne());
            for (Object event : events) say("release", cl.releaseEvent(event));
            asList(handlers, events, inUse).forEach(List::clear);
        }
        say("release queue", cl.releaseQueue(queue));
        return transcript.toString();
    }

    /** Writes, perhaps behind a gate, and reads back by one of the ways in which a game waits. */
    private void stream() {
        Object gate = random.nextBoolean() ? note(cl.newGate()) : null;
        write(queue, LARGEST, gate, false);
        for (int left = random.nextInt(12); left > 0; left--) write(queue, anySize(), null, random.nextBoolean());
        ByteBuffer back = fresh(anySize());
        int way = random.nextInt(3);
        Object read = way == 0 ? null : transfer(true, queue, back, null, way == 1);
        if (gate != null) say("set", cl.set(gate, 0));
        say("wait", way == 0 ? cl.readAndBlock(queue, device, back) : way == 1 ? cl.await(read) : cl.finish(queue));
        say("data", back.hashCode());
    }

    /** One queue reads what another has written, and is then released. */
    private void relay() {
        Object other = cl.newQueue(true);
        Object written = write(queue, LARGEST, null, true);
        say("flush", cl.flush(queue));
        ByteBuffer back = fresh(anySize());
        Object read = transfer(true, other, back, written, true);
        say("wait", cl.await(read));
        say("data", back.hashCode());
        say("status", cl.status(read));
        events.remove(read);
        say("release", cl.releaseEvent(read));
        say("release queue", cl.releaseQueue(other));
    }

    /** Reads in any order. Rusticl lacks that, and on stock Intel can hang when several threads finish such queues. */
    private void scatter() {
        say("wait", cl.await(write(queue, LARGEST, null, true)));
        Object unordered = cl.newQueue(Driver.is(Driver.RUSTICL, Driver.INTEL));
        List<ByteBuffer> backs = asList(fresh(anySize()), fresh(anySize()), fresh(anySize()));
        for (ByteBuffer back : backs) transfer(true, unordered, back, null, false);
        say("finish", cl.finish(unordered));
        say("data", backs.hashCode());
        say("release queue", cl.releaseQueue(unordered));
    }

    /** It has no handlers, since stock does not hear of every failure. */
    private void failGate() {
        Object gate = note(cl.newGate());
        Object doomed = cl.newQueue(true);
        Object write = cl.transfer(false, doomed, device, fresh(64), gate, true);
        say("fail", cl.set(gate, -5));
        say("wait", cl.await(write) < 0);
        say("status", cl.status(write) < 0);
        say("release", cl.releaseEvent(write));
        say("release queue", cl.releaseQueue(doomed));
    }

    private Object write(Object on, int bytes, Object after, boolean wantsEvent) {
        ByteBuffer host = random.nextBoolean() ? fresh(bytes) : ((ByteBuffer) reused.duplicate().limit(bytes)).slice();
        return transfer(false, on, host, after, wantsEvent);
    }

    private Object transfer(boolean isRead, Object on, ByteBuffer host, Object after, boolean wantsEvent) {
        Object event = cl.transfer(isRead, on, device, host, after, wantsEvent);
        if (event != null && random.nextBoolean() && hasHandlers) {
            Heard<Integer> statuses = new Heard<>();
            handlers.add(statuses);
            say("listen", cl.listen(event, statuses::add));
        }
        return event == null ? null : note(event);
    }

    private Object note(Object event) {
        events.add(event);
        return event;
    }

    private ByteBuffer fresh(int bytes) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes).putLong(0, random.nextLong());
        inUse.add(buffer);
        return buffer.putLong(bytes - Long.BYTES, random.nextLong());
    }

    private int anySize() {
        return random.nextInt(4) == 0 ? LARGEST : 16 << random.nextInt(10);
    }

    private void say(String what, Object value) {
        transcript.append(name).append(": ").append(what).append(' ').append(value).append('\n');
    }
}
