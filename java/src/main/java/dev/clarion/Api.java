package dev.clarion;

/** The two halves of LWJGL's callback plumbing, which Clarion replaces independently. */
public enum Api {
    /** Every kind of OpenCL callback. */
    OPENCL,
    /** OpenGL debug output: KHR_debug, ARB_debug_output and AMD_debug_output. */
    OPENGL
}
