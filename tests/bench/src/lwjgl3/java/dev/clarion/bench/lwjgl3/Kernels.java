package dev.clarion.bench.lwjgl3;

import dev.clarion.EventHandler;
import dev.clarion.Mailbox;
import dev.clarion.bench.trial.Workload;
import java.util.Arrays;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.system.linux.DynamicLinkLoader;

/** A pipeline of small kernels, each with a handler in a mailbox. The baseline goes around Clarion's entry points. */
public final class Kernels extends Workload {
    private static final int ITEMS = 64;

    private final Rig rig = new Rig();
    private final Mailbox mailbox = new Mailbox();
    private final long[] events = new long[BATCH];
    private final EventHandler[] handlers = new EventHandler[BATCH];
    private final PointerBuffer size = BufferUtils.createPointerBuffer(1).put(0, ITEMS);
    private final long kernel;
    private final long driversEnqueue = driversOwn("clEnqueueNDRangeKernel");
    private final long driversRelease = driversOwn("clReleaseEvent");

    public Kernels() {
        long program = CL10.clCreateProgramWithSource(rig.context, COUNTING_KERNEL, null);
        check(CL10.clBuildProgram(program, rig.device, "", null, 0));
        kernel = CL10.clCreateKernel(program, "count", Rig.NO_CODE);
        long runs = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, ITEMS * Integer.BYTES, Rig.NO_CODE);
        check(CL10.clSetKernelArg1p(kernel, 0, runs));
        Arrays.setAll(handlers, i -> (event, status) -> handled(i, event == events[i] && status == 0));
    }

    private static long driversOwn(String name) {
        return DynamicLinkLoader.dlsym(((SharedLibrary) CL.getFunctionProvider()).address(), name);
    }

    @Override
    protected void run() {
        long enqueue = isBaseline ? driversEnqueue : CL.getICD().clEnqueueNDRangeKernel;
        long sizes = MemoryUtil.memAddress(size);
        for (int i = 0; i < BATCH; i++) {
            check(JNI.callPPPPPPPI(rig.queue, kernel, 1, 0L, sizes, sizes, 0, 0L, rig.id.address(), enqueue));
            events[i] = rig.id.get(0);
            if (!isBaseline) {
                mailbox.onEvent(events[i], handlers[i]);
            }
        }
        check(CL10.clFinish(rig.queue));
        mailbox.drain();
        for (long event : events) {
            check(JNI.callPI(event, isBaseline ? driversRelease : CL.getICD().clReleaseEvent));
        }
    }
}
