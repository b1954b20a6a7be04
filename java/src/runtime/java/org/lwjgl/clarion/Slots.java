package org.lwjgl.clarion;

/** The Java half of each slot of Rust's token table: a handler, and the subject that it will be given. */
public final class Slots {
    /** Rust makes a page before it hands out a token of it. */
    static final Object[][] PAGES = new Object[Wire.PAGE_COUNT][];

    private static volatile int fence;

    private Slots() {
    }

    public static void put(long token, Object handler, Object subject) {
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
    public static void parkWithContext(Object memory, long context) {
        park(memory, Wire.CONTEXT_ERROR, context, context);
    }

    /** Whether a stock handler that is running, on any thread, was given this event. */
    public static boolean isInHandler(Object event) {
        for (long index : Native.runningSlots()) {
            if (page((int) index)[place((int) index) + 1] == event) {
                return true;
            }
        }
        return false;
    }

    /** Frees a hold or a witness. */
    static void letGo(long token) {
        put(token, null, null);
        Native.letGo(token);
    }

    static void letGo(long[] tokens, int count) {
        for (int index = 0; index < count; index++) {
            put(tokens[index], null, null);
        }
        if (count > 0) {
            Native.letGoOfAll(tokens, count);
        }
    }

    private static long park(Object memory, int kind, long object, long context) {
        long token = Tokens.take();
        put(token, null, memory);
        Native.arm(token, kind | Wire.PARKED, object, context, false);
        return token;
    }

    static Object[] page(int index) {
        return PAGES[index >>> Integer.numberOfTrailingZeros(Wire.PAGE_SIZE)];
    }

    /** Where in its page the slot's handler lies. The subject follows it. */
    static int place(int index) {
        return 2 * (index & (Wire.PAGE_SIZE - 1));
    }

    /** Orders the plain accesses before it against those after it. Java 8 has no public way but this. */
    static int fence() {
        fence = 0;
        return fence;
    }
}
