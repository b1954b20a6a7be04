package org.lwjgl.opencl;

import org.lwjgl.clarion.Native;

/** See {@link CLWrappers}. */
final class CL11Wrappers {
    private CL11Wrappers() {
    }

    static int clSetEventCallback(CLEvent event, int awaited, CLEventCallback handler) {
        event.checkValid();
        handler.checkValid();
        return ClarionEvents.register(event, awaited, handler, 0, 0);
    }

    /** Some drivers say nothing of the work that this fails, so the watcher is asked to look at once. */
    static int clSetUserEventStatus(CLEvent event, int status) {
        int error = CL11.clSetUserEventStatus(event, status);
        if (status < 0) {
            Native.eventFailed();
        }
        return error;
    }

    static int clSetMemObjectDestructorCallback(CLMem buffer, CLMemObjectDestructorCallback handler) {
        return ClarionCall.destructor(buffer, handler, CLCapabilities.clSetMemObjectDestructorCallback);
    }
}
