package dev.clarion.bench.lwjgl2;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLMem;

/** LWJGL's natives with the driver's own addresses: the least that stock costs, in a JVM that has Clarion. */
final class StockNatives {
    private static final MethodHandle FIND = find(CL.class, "ngetFunctionAddress");
    private static final MethodHandle WRITE = bound("clEnqueueWriteBuffer");
    private static final MethodHandle RELEASE = bound("clReleaseEvent");

    private StockNatives() {}

    static int write(CLCommandQueue queue, CLMem device, ByteBuffer host, long event) {
        try {
            return (int) WRITE.invokeExact(queue.getPointer(), device.getPointer(), CL10.CL_FALSE, 0L,
                    (long) host.remaining(), MemoryUtil.getAddress(host), 0, 0L, event);
        } catch (Throwable thrown) {
            throw new IllegalStateException(thrown);
        }
    }

    static int releaseEvent(long event) {
        try {
            return (int) RELEASE.invokeExact(event);
        } catch (Throwable thrown) {
            throw new IllegalStateException(thrown);
        }
    }

    private static MethodHandle bound(String function) {
        try {
            MethodHandle call = find(CL10.class, "n" + function);
            long address = (long) FIND.invokeExact(MemoryUtil.getAddress(MemoryUtil.encodeASCII(function)));
            return MethodHandles.insertArguments(call, call.type().parameterCount() - 1, address);
        } catch (Throwable thrown) {
            throw new IllegalStateException(thrown);
        }
    }

    private static MethodHandle find(Class<?> owner, String name) {
        Method method =
                Arrays.stream(owner.getDeclaredMethods()).filter(it -> it.getName().equals(name)).findAny().get();
        method.setAccessible(true);
        try {
            return MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
