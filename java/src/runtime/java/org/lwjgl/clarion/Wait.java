package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;

/**
 * A handler, a ticket or a transfer that waits for an event; or a task. Waits are reused or part of their event, so
 * none is garbage. One is either in a list, and then guarded by the lock, or has been taken out by the one thread that
 * is working on it.
 */
class Wait {
    static final int INVALID_EVENT = -58;

    /** How many are kept for reuse after a peak. */
    private static final int MOST_SPARE = 1 << 16;
    /** How long a drain waits for the callback of a command that has ended, where only that has the true status. */
    private static final long CALLBACK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static Wait spare;
    private static int spareCount;

    Tracked event;
    Source source;
    Object handler;
    /** The handler is a stock one, and the mailbox only the place where it runs. */
    boolean isRouted;
    /** Rises with each wait of a mailbox. {@link Mail} and {@link Transfers} put it to their own use. */
    long number;
    /** Positive until the event is known to have ended. */
    int status;
    /** The slot that a driver's callback reports to, or 0. */
    long witness;
    /** Whether observers are told of the handler through that slot. */
    boolean isObserved;

    Wait next;
    /** These two are set only in a list without order, but for the head of any. */
    Wait previous;
    PendingList list;

    private byte flushes;
    private boolean hasWaitedForCallback;

    /** Under the lock. A task has no event. */
    static Wait obtain(Tracked event, Source source, Object handler, boolean isRouted) {
        Wait wait = event != null && !event.isWaiting ? event : ofPool(event);
        if (event != null) {
            event.isWaiting = true;
            event.addNeed();
        }
        if (wait.source != source) {
            wait.source = source;
        }
        wait.handler = handler;
        wait.isRouted = isRouted;
        wait.status = Wire.PENDING;
        return wait;
    }

    /** Without the lock. {@link #lockAsWitnessed} must follow, unless the event is gone and this gives null. */
    static Wait obtainForWitness(Tracked event, Source source, Object handler, boolean isRouted) {
        BriefLock.lock();
        try {
            Wait wait = event.isGone() ? null : obtain(event, source, handler, isRouted);
            Leftovers.unsettled += wait == null ? 0 : 1;
            return wait;
        } finally {
            BriefLock.unlock();
        }
    }

    /** Takes the lock. A user event's release waits for this, since only the witness keeps such an event alive. */
    static void lockAsWitnessed() {
        BriefLock.lock();
        Leftovers.unsettled--;
    }

    private static Wait ofPool(Tracked event) {
        Wait wait = spare;
        if (wait == null) {
            wait = new Wait();
        } else {
            spare = wait.next;
            spareCount--;
            wait.next = null;
        }
        wait.event = event;
        return wait;
    }

    /** Under the lock. Retires a chain of waits. */
    static Leftovers retire(Wait first) {
        Leftovers leftovers = null;
        for (Wait wait = first; wait != null;) {
            Wait after = wait.next;
            leftovers = wait.retireAlone(leftovers);
            wait = after;
        }
        return leftovers;
    }

    /** Leaves the lock too. Takes null. */
    static void retireAndUnlock(Wait first) {
        Leftovers leftovers;
        try {
            leftovers = retire(first);
        } finally {
            BriefLock.unlock();
        }
        Leftovers.settle(leftovers);
    }

    /** Retires it, without the lock. */
    void discard() {
        BriefLock.lock();
        retireAndUnlock(this);
    }

    /** Under the lock. */
    Leftovers retireAlone(Leftovers soFar) {
        Leftovers leftovers = soFar;
        if (witness != 0) {
            leftovers = Leftovers.addToken(leftovers, witness);
            witness = 0;
            isObserved = false;
            hasWaitedForCallback = false;
        }
        Tracked needed = event;
        handler = null;
        next = null;
        flushes = 0;
        if (needed == this) {
            needed.isWaiting = false;
        } else if (spareCount < MOST_SPARE) {
            event = null;
            next = spare;
            spare = this;
            spareCount++;
        }
        return needed == null ? leftovers : needed.dropNeed(leftovers);
    }

    /** Has the driver call back, and tell this mailbox. Returns the OpenCL error code. */
    int callWitness(int mailbox, int flags) {
        long token = Tokens.take();
        Witnesses.prepare(token);
        Slots.put(token, this, event.object);
        int tag = Wire.WITNESS | flags | (source.isInOrder || mailbox == 0 ? 0 : Wire.HINTS);
        int error =
                Native.witness(token, tag, event.address, source.context, source.contextSerial, source.queue, mailbox);
        if (error == 0) {
            witness = token;
            isObserved = (flags & Wire.OF_HANDLER) != 0;
        } else {
            Slots.put(token, null, null);
        }
        return error;
    }

    /** Whether the event is known to have ended, without asking the driver. */
    boolean isHeard() {
        if (status > 0 && witness != 0) {
            status = Witnesses.status(witness);
        }
        return status <= 0;
    }

    /** Takes note of the driver's answer to a query. Returns whether the event is now known to have ended. */
    boolean accept(int answer) {
        if (answer != 0 || !source.hidesFailure) {
            status = answer;
            return answer <= 0;
        }
        // The callback is on its way. If a handler holds it up, a later drain finds it.
        for (long start = System.nanoTime(); !isHeard() && !hasWaitedForCallback; Thread.yield()) {
            hasWaitedForCallback = System.nanoTime() - start > CALLBACK_NANOS;
        }
        return status <= 0;
    }

    /**
     * The game may have forgotten to flush. Returns 0 if the command has started or all was tried; else which attempt
     * this is, for {@link #flush}.
     */
    int nextFlush(int answer) {
        final int running = 1;
        return answer > running && flushes < 2 ? flushes + 1 : 0;
    }

    void noteFlush(int attempt) {
        flushes = (byte) Math.max(flushes, attempt);
    }

    /** The first attempt is for the queue, and the second for the other queues, which its commands may wait for. */
    static boolean flush(Source source, int attempt) {
        return attempt > 0 && Native.flush(source.queue, source.queueSerial, attempt > 1);
    }
}
