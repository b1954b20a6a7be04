package dev.clarion.bench.lwjgl2;

import dev.clarion.Mailbox;
import dev.clarion.bench.trial.Frames;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jctools.queues.MpscArrayQueue;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** {@link Frames} on LWJGL 2. */
public abstract class Kernels extends Frames {
    final Rig rig = new Rig();
    final CountingKernel[] kernels =
            Arrays.stream(rig.queues).map(queue -> new CountingKernel(rig, queue)).toArray(CountingKernel[]::new);

    @Override
    protected final void enqueuePlain(int queue, boolean hasEvent) {
        if (hasEvent) {
            check(CL10.clReleaseEvent(kernels[queue].enqueue()));
        } else {
            kernels[queue].enqueue(null);
        }
    }

    @Override
    protected final void flushQueues() {
        for (CLCommandQueue queue : rig.queues) {
            check(CL10.clFlush(queue));
        }
    }

    @Override
    protected final void finishQueues() {
        for (CLCommandQueue queue : rig.queues) {
            check(CL10.clFinish(queue));
        }
    }

    @Override
    protected final void finish() {
        for (CountingKernel kernel : kernels) {
            kernel.verify();
        }
    }

    /** A handler on the driver's thread puts a job into a lock-free queue, and that job releases the event. */
    public static final class StockApi extends Kernels {
        private final MpscArrayQueue<Runnable> finished = new MpscArrayQueue<>(Math.max(2, BATCH));
        private final CLEvent[] events = new CLEvent[BATCH];
        private final CLEventCallback[] handlers = new CLEventCallback[BATCH];

        public StockApi() {
            Arrays.setAll(handlers, i -> new CLEventCallback() {
                private final Runnable job = () -> hear(i, CL10.clReleaseEvent(events[i]) == CL10.CL_SUCCESS);

                @Override
                protected void handleMessage(CLEvent event, int status) {
                    finished.offer(job);
                }
            });
        }

        @Override
        protected void enqueueWithHandler(int queue, int index) {
            events[index] = kernels[queue].enqueue();
            check(CL11.clSetEventCallback(events[index], CL10.CL_COMPLETE, handlers[index]));
        }

        @Override
        protected void look() {
            finished.drain(Runnable::run);
        }
    }

    private abstract static class InMailbox extends Kernels {
        final Mailbox mailbox = new Mailbox();

        @Override
        protected final void look() {
            mailbox.drain();
        }

        @Override
        protected final boolean looksFlush() {
            return true;
        }
    }

    public static final class OnComplete extends InMailbox {
        private final List<ObjIntConsumer<CLEvent>> handlers = IntStream.range(0, BATCH)
                .<ObjIntConsumer<CLEvent>>mapToObj(i -> (event, status) -> hear(i, status == CL10.CL_COMPLETE))
                .collect(Collectors.toList());

        @Override
        protected void enqueueWithHandler(int queue, int index) {
            CLEvent event = kernels[queue].enqueue();
            mailbox.onComplete(event, handlers.get(index));
            check(CL10.clReleaseEvent(event));
        }
    }

    public static final class After extends InMailbox {
        private final Runnable[] tasks = new Runnable[BATCH];

        public After() {
            Arrays.setAll(tasks, i -> () -> hear(i, true));
        }

        @Override
        protected void enqueueWithHandler(int queue, int index) {
            kernels[queue].enqueue(null);
            mailbox.after(rig.queues[queue], tasks[index]);
        }
    }
}
