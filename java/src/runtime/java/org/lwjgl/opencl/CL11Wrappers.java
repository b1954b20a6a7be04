package org.lwjgl.opencl;

/** See {@link CLWrappers}. */
final class CL11Wrappers {
    private CL11Wrappers() {
    }

    static int clSetEventCallback(CLEvent event, int awaited, CLEventCallback handler) {
        event.checkValid();
        handler.checkValid();
        return ClarionEvents.register(event, awaited, handler);
    }

    static int clSetMemObjectDestructorCallback(CLMem buffer, CLMemObjectDestructorCallback handler) {
        return ClarionCall.destructor(buffer, handler, CLCapabilities.clSetMemObjectDestructorCallback);
    }
}
