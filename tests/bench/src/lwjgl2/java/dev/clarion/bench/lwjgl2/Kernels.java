package dev.clarion.bench.lwjgl2;

import dev.clarion.Mailbox;
import dev.clarion.bench.trial.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/**
 * Small kernels on a real driver, from the first enqueue until the game has heard of each and released its event.
 * A batch of many is a pipeline, which ends in {@code clFinish}. A batch of one is a round trip, which does not.
 */
public abstract class Kernels extends Workload {
    final CLEvent[] events = new CLEvent[BATCH];
    final AtomicInteger unheard = new AtomicInteger();
    final Rig rig = new Rig();
    private final CountingKernel kernel = new CountingKernel(rig);

    void register(int index) {}

    /** Lets the game hear what it can without blocking. */
    void poll() {}

    /** Whether the game waits inside the driver. */
    boolean blocks() {
        return BATCH > 1 || isBaseline;
    }

    final void hear(int index, CLEvent event, int status) {
        handled(index, event == events[index] && status == CL10.CL_COMPLETE);
        unheard.decrementAndGet();
    }

    @Override
    protected final void run() {
        unheard.set(hasHandlers() ? BATCH : 0);
        for (int i = 0; i < BATCH; i++) {
            events[i] = kernel.enqueue();
            if (!isBaseline) {
                register(i);
            }
        }
        check(blocks() ? CL10.clFinish(rig.queue) : CL10.clFlush(rig.queue));
        for (poll(); unheard.get() > 0; poll()) {
            Thread.yield();
        }
        for (CLEvent event : events) {
            check(CL10.clReleaseEvent(event));
        }
    }

    @Override
    protected final void finish() {
        kernel.verify();
    }

    public static final class NoCallback extends Kernels {
        @Override
        boolean blocks() {
            return true;
        }

        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    /** No driver callback: on an in-order queue, the newest event vouches for those before it. */
    public static final class Polling extends Kernels {
        @Override
        void poll() {
            int status = events[BATCH - 1].getInfoInt(CL10.CL_EVENT_COMMAND_EXECUTION_STATUS);
            for (int i = 0; status <= CL10.CL_COMPLETE && i < BATCH; i++) {
                hear(i, events[i], status);
            }
        }
    }

    public static final class StockApi extends Kernels {
        private final CLEventCallback[] handlers = new CLEventCallback[BATCH];

        public StockApi() {
            Arrays.setAll(handlers, i -> new CLEventCallback() {
                @Override
                protected void handleMessage(CLEvent event, int status) {
                    // Stock's look-up races with the game's enqueues, so its event cannot be relied on.
                    hear(i, Rig.EXPECTS_CLARION ? event : events[i], status);
                }
            });
        }

        @Override
        void register(int index) {
            check(CL11.clSetEventCallback(events[index], CL10.CL_COMPLETE, handlers[index]));
        }
    }

    public static final class InMailbox extends Kernels {
        private final Mailbox mailbox = new Mailbox();
        private final List<ObjIntConsumer<CLEvent>> handlers = new ArrayList<>();

        public InMailbox() {
            for (int i = 0; i < BATCH; i++) {
                int index = i;
                handlers.add((event, status) -> hear(index, event, status));
            }
        }

        @Override
        void register(int index) {
            mailbox.onComplete(events[index], handlers.get(index));
        }

        @Override
        void poll() {
            mailbox.drain();
        }
    }
}
