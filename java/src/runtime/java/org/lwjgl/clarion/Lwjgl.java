package org.lwjgl.clarion;

/** The LWJGL that this runtime serves. */
final class Lwjgl {
    static final String OPENCL = "OpenCL";
    static final String OPENGL = "OpenGL";
    /** Stock classes that are harmless to load, by which LWJGL 2 and LWJGL 3's OpenCL module are found. */
    static final String ANCHOR = "org.lwjgl.opengl.OpenGLException";
    static final String ANCHOR_3 = "org.lwjgl.opencl.CLEventCallbackI";
    /** For a game on LWJGL 3 that has no OpenCL module. */
    static final String ANCHOR_GL_3 = "org.lwjgl.opengl.GLDebugMessageCallbackI";
    static final ClassLoader LOADER = Lwjgl.class.getClassLoader();

    /** The one of those that it has. Set before {@link Control} is defined. */
    static String anchor;

    private Lwjgl() {
    }
}
