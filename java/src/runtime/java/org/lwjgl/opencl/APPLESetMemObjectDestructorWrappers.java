package org.lwjgl.opencl;

/** See {@link CLWrappers}. */
final class APPLESetMemObjectDestructorWrappers {
    private APPLESetMemObjectDestructorWrappers() {
    }

    static int clSetMemObjectDestructorAPPLE(CLMem buffer, CLMemObjectDestructorCallback handler) {
        return ClarionCall.destructor(buffer, handler, CLCapabilities.clSetMemObjectDestructorAPPLE);
    }
}
