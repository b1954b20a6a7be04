package org.lwjgl.opencl;

import java.nio.Buffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Errors;

/** See {@link CLWrappers}. */
final class CL11Wrappers {
    private CL11Wrappers() {
    }

    static void clEnqueue$before(CLCommandQueue queue, CLMem memory, int blocking,
            Buffer host, PointerBuffer waitList, PointerBuffer event) {
        ClarionHostMemory.beforeTransfer(queue, blocking, host, event);
    }

    static int clEnqueue$after(int error, CLCommandQueue queue, CLMem memory, int blocking,
            Buffer host, PointerBuffer waitList, PointerBuffer event) {
        return ClarionHostMemory.afterTransfer(error, queue, blocking, host, event);
    }

    static int clSetEventCallback(CLEvent event, int awaited, CLEventCallback handler) {
        event.checkValid();
        handler.checkValid();
        return Errors.check(ClarionEvents.register(event, awaited, handler), "clSetEventCallback");
    }

    static int clSetMemObjectDestructorCallback(CLMem buffer, CLMemObjectDestructorCallback handler) {
        return ClarionCall.destructor(buffer, handler, CLCapabilities.clSetMemObjectDestructorCallback);
    }
}
