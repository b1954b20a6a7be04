package org.lwjgl.clarion;

/** The numbers that Java and Rust agree on. {@code native/src/wire.rs} explains them, and has a test of this file. */
public final class Wire {
    public static final int EVENT = 0;
    public static final int PROGRAM = 1;
    public static final int BUFFER_DESTRUCTOR = 2;
    public static final int NATIVE_KERNEL = 3;
    public static final int CONTEXT_ERROR = 4;
    public static final int PRINTF = 5;
    public static final int GL_DEBUG = 6;
    static final int GL_DEBUG_AMD = 7;
    static final int RUN_TASK = 8;
    static final int TELL_LISTENER = 9;
    static final int ADOPT_THREAD = 10;
    static final int NAME_THREAD = 11;

    public static final int OWN = 0x8;
    public static final int TICKET = 0x10;
    public static final int PROFILED = 0x100;
    static final int SITE_SHIFT = 10;

    static final int PAGE_SIZE = 4096;
    static final int PAGE_COUNT = 16384;
    static final int SLOT_BYTES = 40;
    static final int NOTE_OFFSET = 24;
    public static final int PENDING = 1;

    static final int INDEX_MASK = 0x3FFFFFF;
    static final int OWN_HANDLER = 0x20000000;
    static final int HAND_BACK = 0x40000000;

    static final int START_DRAIN = 0;
    static final int CONTINUE_DRAIN = 1;
    static final int STOP_DRAIN = 2;
    static final int OBSERVED = 0x8000;

    static final int RETURNED = 1;
    static final int THREW = 2;
    static final int LABEL_SHIFT = 2;
    static final int TOKENS_AT_ONCE = 64;

    private Wire() {
    }
}
