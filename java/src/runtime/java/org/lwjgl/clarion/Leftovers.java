package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;

/**
 * What retiring a batch of waits leaves to do once the lock is free: slots to let go of, and events to release. Null
 * stands for nothing. These are reused, so none is garbage.
 */
public final class Leftovers {
    /** A release takes microseconds, unless it runs a handler that blocks. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    // Guarded by the lock.
    private static Leftovers spare = new Leftovers();
    private static int unsettled;

    private final long[] tokens = new long[2 * Wire.BATCH];
    private final long[] events = new long[Wire.BATCH];
    private int tokenCount;
    private int eventCount;
    private Leftovers next;

    private Leftovers() {
    }

    /** Comes before a context's release, which is to find none of Clarion's references on their way out. */
    public static void awaitSettled() {
        for (long start = System.nanoTime(); anyIsUnsettled() && System.nanoTime() - start < PATIENCE_NANOS;) {
            Thread.yield();
        }
    }

    /** Under the lock. */
    static Leftovers addToken(Leftovers soFar, long token) {
        Leftovers leftovers = soFar != null ? soFar : obtain();
        leftovers.tokens[leftovers.tokenCount++] = token;
        return leftovers;
    }

    /** Under the lock. */
    static Leftovers addEvent(Leftovers soFar, long event) {
        Leftovers leftovers = soFar != null ? soFar : obtain();
        leftovers.events[leftovers.eventCount++] = event;
        return leftovers;
    }

    static void settle(Leftovers leftovers) {
        if (leftovers != null) {
            leftovers.settle();
        }
    }

    private static boolean anyIsUnsettled() {
        BriefLock.lock();
        boolean any = unsettled > 0;
        BriefLock.unlock();
        return any;
    }

    private static Leftovers obtain() {
        Leftovers leftovers = spare != null ? spare : new Leftovers();
        spare = leftovers.next;
        unsettled++;
        return leftovers;
    }

    private void settle() {
        try {
            Slots.letGo(tokens, tokenCount);
            if (eventCount > 0) {
                Native.releaseEvents(events, eventCount);
            }
        } finally {
            tokenCount = 0;
            eventCount = 0;
            BriefLock.lock();
            next = spare;
            spare = this;
            unsettled--;
            BriefLock.unlock();
        }
    }
}
