package org.lwjgl.clarion;

/** The Java half of each slot of Rust's token table: a handler, the subject that it is given, and a clean-up. */
public final class Slots {
    /** How far behind its handler a slot's clean-up lies. */
    static final int CLEAN_UP = 2;
    /** Rust makes a page before it hands out a token of it. */
    static final Object[][] PAGES = new Object[Wire.PAGE_COUNT][];

    /** Beside those, made as needed: the raw handle that a handler will be given. */
    private static final long[][] HANDLES = new long[Wire.PAGE_COUNT][];

    private static final int ELEMENTS = 3;

    private static volatile int fence;

    private Slots() {
    }

    /** Reserves a slot. Its token must be passed to one native that arms it. */
    public static long take(Object handler, Object subject) {
        long token = Native.reserve();
        put(token, handler, subject);
        return token;
    }

    /** The same for a mailbox's handler, whose clean-up may be null. */
    public static long take(Object handler, Object subject, Runnable cleanUp) {
        long token = take(handler, subject);
        if (cleanUp != null) {
            page((int) token)[place((int) token) + CLEAN_UP] = cleanUp;
        }
        return token;
    }

    private static void put(long token, Object handler, Object subject) {
        Object[] page = page((int) token);
        int place = place((int) token);
        page[place] = handler;
        page[place + 1] = subject;
    }

    /** Gives a repeating callback a new handler under its old token, so that no message in flight goes stale. */
    public static void replace(long token, Object handler) {
        fence();
        put(token, handler, null);
        Native.replaced(token);
    }

    /** Keeps host memory reachable until the driver calls the buffer's destructor callback with the token. */
    public static long parkWithBuffer(Object memory, long buffer, long context) {
        return park(memory, Wire.BUFFER_DESTRUCTOR, buffer, context);
    }

    /** Keeps host memory reachable for as long as the context's error handler is. */
    public static long parkWithContext(Object memory, long context) {
        return park(memory, Wire.CONTEXT_ERROR, context, context);
    }

    static void setHandle(long token, long handle) {
        long[] page = HANDLES[pageNumber((int) token)];
        (page != null ? page : makeHandles(pageNumber((int) token)))[(int) token & (Wire.PAGE_SIZE - 1)] = handle;
    }

    static long handle(int index) {
        return HANDLES[pageNumber(index)][index & (Wire.PAGE_SIZE - 1)];
    }

    private static synchronized long[] makeHandles(int number) {
        if (HANDLES[number] == null) {
            HANDLES[number] = new long[Wire.PAGE_SIZE];
        }
        return HANDLES[number];
    }

    private static long park(Object memory, int kind, long object, long context) {
        long token = take(null, memory);
        Native.arm(token, kind | Wire.PARKED, object, context, false);
        return token;
    }

    static Object[] page(int index) {
        return PAGES[pageNumber(index)];
    }

    private static int pageNumber(int index) {
        return index >>> Integer.numberOfTrailingZeros(Wire.PAGE_SIZE);
    }

    /** Where in its page the slot's handler lies. The subject and the clean-up follow it. */
    static int place(int index) {
        return ELEMENTS * (index & (Wire.PAGE_SIZE - 1));
    }

    /** Orders the plain accesses before it against those after it. Java 8 has no public way but this. */
    private static int fence() {
        fence = 0;
        return fence;
    }
}
