package dev.clarion.bench.lwjgl3;

import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** A context and a queue on the first device. */
final class Rig {
    static final IntBuffer NO_CODE = null;

    final PointerBuffer id = BufferUtils.createPointerBuffer(1);
    final long device;
    final long context;
    final long queue;

    Rig() {
        CL10.clGetPlatformIDs(id, NO_CODE);
        CL10.clGetDeviceIDs(id.get(0), CL10.CL_DEVICE_TYPE_ALL, id, NO_CODE);
        device = id.get(0);
        context = CL10.clCreateContext(null, device, null, 0, NO_CODE);
        queue = CL10.clCreateCommandQueue(context, device, 0, NO_CODE);
    }
}
