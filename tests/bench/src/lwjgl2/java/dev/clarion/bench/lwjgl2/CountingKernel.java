package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Workload;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.Util;

/** A kernel of one work group, which counts its own runs. */
final class CountingKernel {
    private static final int ITEMS = 64;

    private final Rig rig;
    private final CLCommandQueue queue;
    private final IntBuffer runs = BufferUtils.createIntBuffer(ITEMS);
    private final PointerBuffer size = BufferUtils.createPointerBuffer(1).put(0, ITEMS);
    private final CLMem memory;
    private final CLKernel kernel;
    private int enqueued;

    CountingKernel(Rig rig, CLCommandQueue queue) {
        this.rig = rig;
        this.queue = queue;
        CLProgram program = CL10.clCreateProgramWithSource(rig.context, Workload.COUNTING_KERNEL, null);
        Util.checkCLError(CL10.clBuildProgram(program, rig.device, "", null));
        memory = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_COPY_HOST_PTR, runs, null);
        kernel = CL10.clCreateKernel(program, "count", null).setArg(0, memory);
        // Some drivers compile on the first launch, which would use up the warm-up.
        Util.checkCLError(CL10.clReleaseEvent(enqueue()));
        verify();
    }

    CLEvent enqueue() {
        enqueue(rig.eventId);
        return queue.getCLEvent(rig.eventId.get(0));
    }

    void enqueue(PointerBuffer event) {
        Util.checkCLError(CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, size, size, null, event));
        enqueued++;
    }

    void verify() {
        Util.checkCLError(CL10.clEnqueueReadBuffer(queue, memory, CL10.CL_TRUE, 0, runs, null, null));
        if (runs.get(ITEMS - 1) != enqueued) {
            throw new IllegalStateException(runs.get(ITEMS - 1) + " of " + enqueued + " kernels ran");
        }
    }
}
