package dev.clarion.bench.lwjgl2;

import dev.clarion.Mailbox;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Setting;
import java.nio.ByteBuffer;
import org.jctools.queues.MpscArrayQueue;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Single calls that involve no callback, for JMH. */
@State(Scope.Thread)
public class Calls {
    /** About as many as a frame has in flight. */
    private static final int LIVE_EVENTS = 64;

    private final CLEvent[] events = new CLEvent[LIVE_EVENTS];
    private final MpscArrayQueue<Runnable> gameQueue = new MpscArrayQueue<>(LIVE_EVENTS);
    private final ByteBuffer host = BufferUtils.createByteBuffer(64);
    private Rig rig;
    private CLMem device;
    private int turn;

    @Setup
    public void setUp() {
        Setting.COMPLETE_AT_ONCE.on();
        rig = new Rig();
        device = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, host.capacity(), null);
        for (int i = 0; i < LIVE_EVENTS; i++) {
            events[i] = rig.marker();
        }
    }

    private CLEvent nextEvent() {
        return events[turn++ & (LIVE_EVENTS - 1)];
    }

    @Benchmark
    public int enqueue() {
        return CL10.clReleaseEvent(rig.marker());
    }

    @Benchmark
    public CLEvent lookUp() {
        return rig.queue.getCLEvent(nextEvent().getPointer());
    }

    @Benchmark
    public int retainRelease() {
        CLEvent event = nextEvent();
        return CL10.clRetainEvent(event) | CL10.clReleaseEvent(event);
    }

    @Benchmark
    public int write() {
        return CL10.clEnqueueWriteBuffer(rig.queue, device, CL10.CL_FALSE, 0, host, null, null);
    }

    @Benchmark
    public int blockingWrite() {
        return CL10.clEnqueueWriteBuffer(rig.queue, device, CL10.CL_TRUE, 0, host, null, null);
    }

    @Benchmark
    public int drainQueue() {
        return gameQueue.drain(Runnable::run);
    }

    @Benchmark
    public int drainMailbox(UsedMailbox used) {
        return used.mailbox.drain();
    }

    /** A mailbox that has heard from four driver threads, and so has their rings to look at. */
    @State(Scope.Thread)
    public static class UsedMailbox {
        private static final int SENDERS = 4;

        private Mailbox mailbox;

        @Setup
        public void setUp(Calls calls) {
            Setting.COMPLETE_AT_ONCE.off();
            mailbox = new Mailbox();
            for (int i = 0; i < SENDERS; i++) {
                mailbox.onComplete(calls.rig.marker(), (event, status) -> CL10.clReleaseEvent(event));
            }
            DriverThreads senders = DriverThreads.persistent(SENDERS);
            senders.complete();
            senders.await();
            if (mailbox.drain() != SENDERS) {
                throw new IllegalStateException("A handler did not run");
            }
        }
    }
}
