package game;

import static org.lwjgl.opencl.Util.checkCLError;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLPlatform;

/** OpenCL work for the games to hear of. */
final class Uploads {
    private static final ByteBuffer PAYLOAD = BufferUtils.createByteBuffer(64);

    private Uploads() {
    }

    /** Runs one upload, which is held back until its event has been seen, so that a driver's thread completes it. */
    static void run(Consumer<CLEvent> watcher) throws LWJGLException {
        CL.create();
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        List<CLDevice> devices = platform.getDevices(CL10.CL_DEVICE_TYPE_ALL);
        CLContext context = CLContext.create(platform, devices, null);
        CLCommandQueue queue = CL10.clCreateCommandQueue(context, devices.get(0), 0, null);
        CLMem buffer = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, PAYLOAD.capacity(), null);
        CLEvent gate = CL11.clCreateUserEvent(context, null);
        PointerBuffer waitList = PointerBuffer.allocateDirect(1).put(0, gate.getPointer());
        PointerBuffer event = PointerBuffer.allocateDirect(1);
        checkCLError(CL10.clEnqueueWriteBuffer(queue, buffer, CL10.CL_FALSE, 0, PAYLOAD, waitList, event));
        watcher.accept(queue.getCLEvent(event.get(0)));
        checkCLError(CL11.clSetUserEventStatus(gate, CL10.CL_COMPLETE));
        checkCLError(CL10.clFinish(queue));
    }
}
