package dev.clarion;

/** The kinds of callback. A native hook is given the ordinal. */
public enum Kind {
    /** An event reached a status. */
    EVENT,
    /** A build, compile or link ended. */
    PROGRAM,
    /** A buffer or image was destroyed. */
    BUFFER_DESTRUCTOR,
    /** A native kernel runs. */
    NATIVE_KERNEL,
    /** A context reports an error. */
    CONTEXT_ERROR,
    /** A kernel printed. */
    PRINTF,
    /** An OpenGL debug message. */
    GL_DEBUG
}
