package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;

/**
 * What retiring waits leaves to do once the lock is free: slots to let go of, and events to release. Null stands for
 * nothing. These are reused, so none is garbage.
 */
public final class Leftovers {
    /** A release takes microseconds, unless it runs a handler that blocks. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int MOST_SPARE = 256;

    // Guarded by the lock.
    /** Also counts the threads that are about to retire transfers, or to give a wait its reference. */
    static int unsettled;
    private static Leftovers spare = new Leftovers();
    private static int spareCount = 1;

    private final long[] tokens = new long[Wire.BATCH];
    private final long[] events = new long[Wire.BATCH];
    private int tokenCount;
    private int eventCount;
    /** The events are given by the places of their records, as all of a binding with raw handles are. */
    private boolean areRaw;
    /** The next spare one; or, while in use, the one that was full before this. */
    private Leftovers next;

    private Leftovers() {
    }

    /** Comes before a release that is to find none of Clarion's references on their way in or out. */
    public static void awaitSettled() {
        for (long start = System.nanoTime(); anyIsUnsettled() && System.nanoTime() - start < PATIENCE_NANOS;) {
            Thread.yield();
        }
    }

    /** Under the lock. */
    static Leftovers addToken(Leftovers soFar, long token) {
        Leftovers leftovers = soFar != null && soFar.tokenCount < Wire.BATCH ? soFar : obtain(soFar);
        leftovers.tokens[leftovers.tokenCount++] = token;
        return leftovers;
    }

    /** Under the lock. */
    static Leftovers addEvent(Leftovers soFar, long event) {
        Leftovers leftovers = soFar != null && soFar.eventCount < Wire.BATCH ? soFar : obtain(soFar);
        leftovers.events[leftovers.eventCount++] = event;
        return leftovers;
    }

    /** Under the lock. */
    static Leftovers addPlace(Leftovers soFar, int place) {
        Leftovers leftovers = addEvent(soFar, place);
        leftovers.areRaw = true;
        return leftovers;
    }

    static void settle(Leftovers leftovers) {
        for (Leftovers left = leftovers; left != null;) {
            Leftovers earlier = left.next;
            left.settle();
            left = earlier;
        }
    }

    private static boolean anyIsUnsettled() {
        BriefLock.lock();
        boolean any = unsettled > 0;
        BriefLock.unlock();
        return any;
    }

    private static Leftovers obtain(Leftovers full) {
        Leftovers leftovers = spare != null ? spare : new Leftovers();
        spareCount -= spare != null ? 1 : 0;
        spare = leftovers.next;
        leftovers.next = full;
        unsettled++;
        return leftovers;
    }

    private void settle() {
        try {
            Slots.letGo(tokens, tokenCount);
            if (eventCount > 0 && areRaw) {
                Native.unmarkEvents(events, eventCount);
            } else if (eventCount > 0) {
                Native.releaseEvents(events, eventCount);
            }
        } finally {
            tokenCount = 0;
            eventCount = 0;
            BriefLock.lock();
            if (spareCount < MOST_SPARE) {
                next = spare;
                spare = this;
                spareCount++;
            }
            unsettled--;
            BriefLock.unlock();
        }
    }
}
