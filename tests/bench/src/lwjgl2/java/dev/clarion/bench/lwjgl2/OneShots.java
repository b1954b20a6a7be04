package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Scripted;
import dev.clarion.driver.Setting;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLBuildProgramCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLMemObjectDestructorCallback;
import org.lwjgl.opencl.CLNativeKernel;
import org.lwjgl.opencl.CLProgram;

/** The other callbacks that are registered, fired once and freed, each with the call that brings it about. */
public abstract class OneShots extends Scripted {
    private static final int BUFFER_BYTES = 16;

    final Rig rig = new Rig();

    OneShots(Setting ifFromThread) {
        ifFromThread.set(SENDERS);
    }

    OneShots() {}

    abstract void start(int index);

    final CLMem buffer() {
        return CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, BUFFER_BYTES, null);
    }

    @Override
    protected final void run() {
        for (int i = 0; i < BATCH; i++) {
            start(i);
        }
        senders.complete();
        senders.runDeferred();
        senders.await();
    }

    public static final class Builds extends OneShots {
        private final CLProgram[] programs = new CLProgram[BATCH];
        private final CLBuildProgramCallback[] handlers = new CLBuildProgramCallback[BATCH];

        public Builds() {
            super(Setting.DEFER_BUILDS);
            Arrays.setAll(programs, i -> CL10.clCreateProgramWithSource(rig.context, "kernel void k() {}", null));
            Arrays.setAll(handlers, i -> new CLBuildProgramCallback() {
                @Override
                protected void handleMessage(CLProgram program) {
                    handled(i, program == programs[i]);
                }
            });
        }

        @Override
        void start(int index) {
            check(CL10.clBuildProgram(programs[index], rig.device, "", handlers[index]));
        }
    }

    public static final class Destructors extends OneShots {
        private final CLMem[] buffers = new CLMem[BATCH];
        private final long[] ids = new long[BATCH];
        private final CLMemObjectDestructorCallback[] handlers = new CLMemObjectDestructorCallback[BATCH];

        public Destructors() {
            super(Setting.DEFER_DESTRUCTORS);
            Arrays.setAll(handlers, i -> new CLMemObjectDestructorCallback() {
                @Override
                protected void handleMessage(long buffer) {
                    handled(i, buffer == ids[i]);
                }
            });
        }

        @Override
        protected void prepare() {
            Arrays.setAll(buffers, i -> buffer());
            Arrays.setAll(ids, i -> buffers[i].getPointer());
        }

        @Override
        void start(int index) {
            check(CL11.clSetMemObjectDestructorCallback(buffers[index], handlers[index]));
            check(CL10.clReleaseMemObject(buffers[index]));
        }
    }

    public static final class NativeKernels extends OneShots {
        private final CLMem[] buffers = {buffer()};
        private final long[] sizes = {BUFFER_BYTES};
        private final CLNativeKernel[] kernels = new CLNativeKernel[BATCH];

        public NativeKernels() {
            Arrays.setAll(kernels, i -> new CLNativeKernel() {
                @Override
                protected void execute(ByteBuffer[] memory) {
                    handled(i, memory[0].capacity() == BUFFER_BYTES);
                }
            });
        }

        @Override
        void start(int index) {
            check(CL10.clEnqueueNativeKernel(rig.queue, kernels[index], buffers, sizes, null, null));
        }
    }
}
