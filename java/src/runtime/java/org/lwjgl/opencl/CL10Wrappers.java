package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.BufferChecks;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Native;

/** See {@link CLWrappers}. */
final class CL10Wrappers {
    private CL10Wrappers() {
    }

    // Drivers set themselves up in these two, and some take the JVM's signal handlers meanwhile.

    static int clGetPlatformIDs(PointerBuffer platforms, IntBuffer count) {
        Native.enterDriver();
        try {
            return CL10.clGetPlatformIDs(platforms, count);
        } finally {
            Native.leaveDriver();
        }
    }

    static int clGetDeviceIDs(CLPlatform platform, long type, PointerBuffer devices, IntBuffer count) {
        Native.enterDriver();
        try {
            return CL10.clGetDeviceIDs(platform, type, devices, count);
        } finally {
            Native.leaveDriver();
        }
    }

    static CLContext clCreateContext(
            PointerBuffer properties, PointerBuffer devices, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContext(properties, devices, handler, error));
    }

    static CLContext clCreateContext(
            PointerBuffer properties, CLDevice device, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContext(properties, device, handler, error));
    }

    static CLContext clCreateContextFromType(
            PointerBuffer properties, long type, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContextFromType(properties, type, handler, error));
    }

    static long nclCreateContext(
            long properties, int count, long devices, long notify, long token, long error, long function) {
        ClarionCall.contextWasMade();
        return Native.createContext(properties, count, devices, notify, token, error, function);
    }

    static long nclCreateContextFromType(
            long properties, long type, long notify, long token, long error, long function) {
        ClarionCall.contextWasMade();
        return Native.createContextFromType(properties, type, notify, token, error, function);
    }

    static int clReleaseContext(CLContext context) {
        if (context.getReferenceCount() != 1) {
            return CL10.clReleaseContext(context);
        }
        long kept = Native.losingContext(context.getPointer());
        try {
            return CL10.clReleaseContext(context);
        } finally {
            Native.lostContext(kept);
        }
    }

    static int clRetainEvent(CLEvent event) {
        int error = CL10.nclRetainEvent(event.getPointer(), CLCapabilities.clRetainEvent);
        return retained(error, event, event.getParentRegistry());
    }

    static int clReleaseEvent(CLEvent event) {
        int left = giveUp(event, event.getParentRegistry());
        if (left == 0 && event.getCLCommandQueue() == null) {
            Native.losingEvent(event.getPointerUnsafe(), event.getParent().getPointerUnsafe());
        }
        return left < 0
                ? CL10.CL_INVALID_EVENT : CL10.nclReleaseEvent(event.getPointerUnsafe(), CLCapabilities.clReleaseEvent);
    }

    static int clRetainMemObject(CLMem buffer) {
        int error = CL10.nclRetainMemObject(buffer.getPointer(), CLCapabilities.clRetainMemObject);
        return retained(error, buffer, buffer.getParent().getCLMemRegistry());
    }

    static int clReleaseMemObject(CLMem buffer) {
        CLObjectRegistry<CLMem> registry = buffer.getParent().getCLMemRegistry();
        int left = giveUp(buffer, registry);
        if (left < 0) {
            return CL10.CL_INVALID_MEM_OBJECT;
        } else if (left == 0) {
            // A destructor that runs inside the call is given only the address, and may look the buffer up.
            registry.registerObject(buffer);
        }
        int error = CL10.nclReleaseMemObject(buffer.getPointerUnsafe(), CLCapabilities.clReleaseMemObject);
        if (left == 0) {
            registry.unregisterObject(buffer);
        }
        return error;
    }

    static int clBuildProgram(
            CLProgram program, PointerBuffer devices, ByteBuffer options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, devices, options, handler));
    }

    static int clBuildProgram(
            CLProgram program, PointerBuffer devices, CharSequence options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, devices, options, handler));
    }

    static int clBuildProgram(
            CLProgram program, CLDevice device, CharSequence options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, device, options, handler));
    }

    static int clEnqueueNativeKernel(
            CLCommandQueue queue, CLNativeKernel kernel, CLMem[] buffers, long[] sizes, PointerBuffer waitList,
                    PointerBuffer event) {
        kernel.checkValid();
        long queueAddress = queue.getPointer();
        long[] pairs = buffers == null ? null : pair(buffers, sizes);
        if (event != null) {
            BufferChecks.checkBuffer(event, 1);
        }
        int error = Native.enqueueKernel(ClarionCall.token(kernel, null, queue.getParent()), queueAddress,
                pairs, buffers == null ? 0 : buffers.length,
                waitList == null ? 0 : waitList.remaining(), MemoryUtil.getAddressSafe(waitList),
                        MemoryUtil.getAddressSafe(event));
        if (error == CL10.CL_SUCCESS) {
            queue.registerCLEvent(event);
        }
        return error;
    }

    private static long[] pair(CLMem[] buffers, long[] sizes) {
        BufferChecks.checkArray(buffers, 1);
        BufferChecks.checkArray(sizes, buffers.length);
        long[] pairs = new long[2 * buffers.length];
        for (int index = 0; index < buffers.length; index++) {
            pairs[2 * index] = buffers[index].getPointer();
            pairs[2 * index + 1] = sizes[index];
        }
        return pairs;
    }

    /** Counts a reference that the driver gave. A handler may so take back an event that the game had released. */
    private static <T extends CLObjectChild<?>> int retained(int error, T object, CLObjectRegistry<T> registry) {
        if (error == CL10.CL_SUCCESS) {
            synchronized (registry) {
                if (object.retain() == 1) {
                    registry.registerObject(object);
                }
            }
        }
        return error;
    }

    /**
     * Takes one reference off Java's count, before the driver's, and returns how many are left; -1 if there was none.
     * LWJGL releases all events with their queue, so a handler's own release may be one too many for the driver.
     */
    private static int giveUp(CLObjectChild<?> object, CLObjectRegistry<?> registry) {
        // An object that could not be created has no valid parent, and so may have no registry.
        if (object.getPointerUnsafe() == 0) {
            return -1;
        }
        synchronized (registry) {
            return object.isValid() ? object.release() : -1;
        }
    }
}
