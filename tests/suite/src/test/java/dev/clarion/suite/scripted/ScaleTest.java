package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Garbage;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLNativeKernel;

/** Large numbers of events cost nothing for each one but their own memory. */
class ScaleTest extends ScriptedTest {
    private static final int BATCH = 5000;

    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void eachOfAHundredThousandLiveEventsIsFoundAndHeard() {
        List<CLEvent> events = Stream.generate(() -> Markers.marker(rig.queue)).limit(100_000).collect(toList());
        CLEventCallback handler = onEvent((event, status) -> {
            assertSame(events.get(calls.getAndIncrement()), event);
            assertSame(event, rig.queue.getCLEvent(event.getPointer()));
        });
        events.forEach(event -> listen(event, handler));
        long[] addresses = events.stream().mapToLong(CLEvent::getPointer).toArray();
        complete();
        assertEquals(events.size(), calls.get());
        for (int i = 0; i < events.size(); i += 2) check(clReleaseEvent(events.get(i)));
        for (int i = 0; i < events.size(); i++) {
            assertSame(i % 2 == 0 ? null : events.get(i), rig.queue.getCLEvent(addresses[i]));
        }
    }

    @Test
    void anEventCallbackMakesNoGarbage() {
        Heard<Thread> worker = new Heard<>();
        listen(Markers.marker(rig.queue), () -> worker.add(Thread.currentThread()));
        complete();
        CLEventCallback handler = onEvent(calls::incrementAndGet);
        assertNoGarbage(event -> listen(event, handler), this::complete, worker.awaitOne());
    }

    @Test
    void aMailboxMakesNoGarbage() {
        ObjIntConsumer<CLEvent> handler = (event, status) -> calls.incrementAndGet();
        try (Mailbox mailbox = new Mailbox()) {
            assertNoGarbage(event -> mailbox.onComplete(event, handler), () -> {
                complete();
                mailbox.drain();
            });
        }
    }

    @Test
    void ticketsMakeNoGarbage() {
        LongBuffer tickets = LongBuffer.allocate(BATCH);
        try (Mailbox mailbox = new Mailbox()) {
            assertNoGarbage(event -> tickets.put(mailbox.track(event)), () -> {
                complete();
                for (long ticket : tickets.array()) {
                    if (mailbox.status(ticket) == CL_COMPLETE) calls.incrementAndGet();
                    mailbox.forget(ticket);
                }
                tickets.clear();
            });
        }
    }

    /** A local reference would keep what it names for as long as the thread stays attached, or inside its call. */
    @Test
    void messagesLeaveNoLocalReferenceBehind() {
        Setting.ERRORS_HAVE_DETAILS.on();
        Rig noisy = newRig(onError((text, details) -> {
            census.watch(text);
            census.watch(details);
        }));
        driver.reportError(noisy.context.getPointer(), terminated("noise"), 500);
        driver.await();
        census.assertCollected();
        CLMem[] memory = {rig.buffer(8), rig.buffer(8)};
        CLNativeKernel kernel = nativeKernel(buffers -> census.watch(buffers[1]));
        long[] sizes = {8, 8};
        for (int i = 0; i < 500; i++) check(clEnqueueNativeKernel(rig.queue, kernel, memory, sizes, null, null));
        complete();
        census.assertCollected();
    }

    /** The smallest object has 16 bytes, so less than one byte for each callback is none. */
    private void assertNoGarbage(Consumer<CLEvent> register, Runnable deliver, Thread... others) {
        Thread[] threads = Stream.concat(Stream.of(Thread.currentThread()), Stream.of(others)).toArray(Thread[]::new);
        long bytes = Garbage.inSteadyState(() -> {
            List<CLEvent> events = Stream.generate(() -> Markers.marker(rig.queue)).limit(BATCH).collect(toList());
            calls.set(0);
            long round = Garbage.of(() -> {
                events.forEach(register);
                deliver.run();
            }, threads);
            assertEquals(BATCH, calls.get());
            return round;
        });
        assertTrue(bytes < BATCH, bytes + " bytes for " + BATCH + " callbacks");
    }
}
