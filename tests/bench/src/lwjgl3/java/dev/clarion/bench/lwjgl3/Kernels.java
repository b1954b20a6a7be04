package dev.clarion.bench.lwjgl3;

import dev.clarion.EventHandler;
import dev.clarion.Mailbox;
import dev.clarion.bench.trial.Frames;
import java.util.Arrays;
import org.jctools.queues.MpscArrayQueue;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.system.linux.DynamicLinkLoader;

/** {@link Frames} on LWJGL 3. A kernel with no handler goes around Clarion's entry points. */
public abstract class Kernels extends Frames {
    private static final int ITEMS = 64;

    final long[] queues = new long[QUEUES];
    private final Rig rig = new Rig();
    private final PointerBuffer size = BufferUtils.createPointerBuffer(1).put(0, ITEMS);
    private final long[] kernels = new long[QUEUES];
    private final long driversEnqueue = driversOwn("clEnqueueNDRangeKernel");
    private final long driversRelease = driversOwn("clReleaseEvent");

    Kernels() {
        long program = CL10.clCreateProgramWithSource(rig.context, COUNTING_KERNEL, null);
        check(CL10.clBuildProgram(program, rig.device, "", null, 0));
        for (int i = 0; i < QUEUES; i++) {
            queues[i] = CL10.clCreateCommandQueue(rig.context, rig.device, 0, Rig.NO_CODE);
            kernels[i] = CL10.clCreateKernel(program, "count", Rig.NO_CODE);
            long runs = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, ITEMS * Integer.BYTES, Rig.NO_CODE);
            check(CL10.clSetKernelArg1p(kernels[i], 0, runs));
            // Some drivers compile on the first launch, which would use up the warm-up.
            enqueue(i, false);
            check(CL10.clFinish(queues[i]));
        }
    }

    private static long driversOwn(String name) {
        return DynamicLinkLoader.dlsym(((SharedLibrary) CL.getFunctionProvider()).address(), name);
    }

    /** Returns the event, if that is wanted. */
    final long enqueue(int queue, boolean hasEvent) {
        return enqueue(queue, hasEvent, CL.getICD().clEnqueueNDRangeKernel);
    }

    private long enqueue(int queue, boolean hasEvent, long function) {
        long sizes = MemoryUtil.memAddress(size);
        long event = hasEvent ? rig.id.address() : 0;
        check(JNI.callPPPPPPPI(queues[queue], kernels[queue], 1, 0L, sizes, sizes, 0, 0L, event, function));
        return rig.id.get(0);
    }

    @Override
    protected final void enqueuePlain(int queue, boolean hasEvent) {
        long event = enqueue(queue, hasEvent, driversEnqueue);
        if (hasEvent) {
            check(JNI.callPI(event, driversRelease));
        }
    }

    @Override
    protected final void flushQueues() {
        for (long queue : queues) {
            check(CL10.clFlush(queue));
        }
    }

    @Override
    protected final void finishQueues() {
        for (long queue : queues) {
            check(CL10.clFinish(queue));
        }
    }

    public static final class NoHandler extends Kernels {
        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    /** LWJGL 3 at its best: one native callback, which puts a job that exists already into a lock-free queue. */
    public static final class Shared extends Kernels {
        private final MpscArrayQueue<Runnable> finished = new MpscArrayQueue<>(Math.max(2, BATCH));
        private final Runnable[] jobs = new Runnable[BATCH];
        private final long callback =
                CLEventCallback.create((event, status, index) -> finished.offer(jobs[(int) index])).address();

        public Shared() {
            Arrays.setAll(jobs, i -> () -> hear(i, true));
        }

        @Override
        protected void enqueueWithHandler(int queue, int index) {
            long event = enqueue(queue, true);
            check(CL11.nclSetEventCallback(event, CL10.CL_COMPLETE, callback, index));
            check(CL10.clReleaseEvent(event));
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

    public static final class OnEvent extends InMailbox {
        private final EventHandler[] handlers = new EventHandler[BATCH];

        public OnEvent() {
            Arrays.setAll(handlers, i -> (event, status) -> hear(i, status == CL10.CL_COMPLETE));
        }

        @Override
        protected void enqueueWithHandler(int queue, int index) {
            long event = enqueue(queue, true);
            mailbox.onEvent(event, handlers[index]);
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
            enqueue(queue, false);
            mailbox.afterQueue(queues[queue], tasks[index]);
        }
    }
}
