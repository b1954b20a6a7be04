package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Workload;
import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLMem;

/** Non-blocking writes of 256 bytes on a real driver, and then {@code clFinish}. */
public class Writes extends Workload {
    final Rig rig = new Rig();
    final ByteBuffer host = BufferUtils.createByteBuffer(256);
    final CLMem device = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, host.capacity(), null);

    int write() {
        return isBaseline ? StockNatives.write(rig.queue, device, host, 0)
                : CL10.clEnqueueWriteBuffer(rig.queue, device, CL10.CL_FALSE, 0, host, null, null);
    }

    @Override
    protected final void run() {
        for (int i = 0; i < BATCH; i++) {
            check(write());
        }
        check(CL10.clFinish(rig.queue));
    }

    @Override
    protected final boolean hasHandlers() {
        return false;
    }

    /** The game asks for each event, and releases it at once. */
    public static final class WithEvents extends Writes {
        @Override
        int write() {
            if (isBaseline) {
                return StockNatives.write(rig.queue, device, host, MemoryUtil.getAddress(rig.eventId))
                        | StockNatives.releaseEvent(rig.eventId.get(0));
            }
            return CL10.clEnqueueWriteBuffer(rig.queue, device, CL10.CL_FALSE, 0, host, null, rig.eventId)
                    | CL10.clReleaseEvent(rig.newestEvent());
        }
    }
}
