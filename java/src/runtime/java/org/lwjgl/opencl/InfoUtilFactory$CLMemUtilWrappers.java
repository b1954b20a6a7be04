package org.lwjgl.opencl;

import java.nio.Buffer;
import java.nio.IntBuffer;

/** See {@link CLWrappers}. {@link CLMem}'s factories go through this helper of LWJGL's, and past {@link CL10}. */
final class InfoUtilFactory$CLMemUtilWrappers {
    private InfoUtilFactory$CLMemUtilWrappers() {
    }

    static CLMem create$after(CLMem made, CLContext context, long flags, Buffer host, IntBuffer error) {
        return ClarionHostMemory.afterCreation(made, flags, host);
    }
}
