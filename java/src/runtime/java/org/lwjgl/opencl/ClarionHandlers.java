package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.lwjgl.clarion.Native;

/** Calls OpenCL handlers, whose methods only this package can see. */
public final class ClarionHandlers {
    private ClarionHandlers() {
    }

    public static void event(Object handler, Object event, int status) {
        ((CLEventCallback) handler).handleMessage((CLEvent) event, status);
    }

    public static void program(Object handler, Object program) {
        ((CLProgramCallback) handler).handleMessage((CLProgram) program);
    }

    public static void bufferDestroyed(Object handler, long address) {
        ((CLMemObjectDestructorCallback) handler).handleMessage(address);
    }

    /** As in LWJGL, a kernel without buffers is given null. */
    public static void nativeKernel(Object handler, long block, int count) {
        ByteBuffer[] buffers = count == 0 ? null : new ByteBuffer[count];
        for (int index = 0; index < count; index++) {
            buffers[index] = Native.kernelBuffer(block, index).order(ByteOrder.nativeOrder());
        }
        ((CLNativeKernel) handler).execute(buffers);
    }

    public static void contextError(Object handler, String text, ByteBuffer details) {
        ((CLContextCallback) handler).handleMessage(text, details);
    }

    public static void printf(Object handler, String text) {
        ((CLPrintfCallback) handler).handleMessage(text);
    }
}
