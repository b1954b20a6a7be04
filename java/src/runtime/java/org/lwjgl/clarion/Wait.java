package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;

/**
 * A handler or a ticket that waits for an event; or a task. Waits are reused, so none is garbage. One is either in a
 * list, and then guarded by the mail lock, or has been taken out by the one thread that is working on it.
 */
final class Wait {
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
    /** Rises with each wait of a mailbox. For a task: how much native mail had come before it. */
    long number;
    /** Positive until the event is known to have ended. */
    int status;
    /** The slot that a driver's callback reports to, or 0. */
    long witness;
    /** Whether observers are told of the handler through that slot. */
    boolean isObserved;

    Wait next;
    /** These two are set only in a list without order. */
    Wait previous;
    PendingList list;

    private int flushes;
    private boolean hasWaitedForCallback;

    /** Under the lock. A task has no event. */
    static Wait obtain(Tracked event, Source source, Object handler, boolean isRouted) {
        Wait wait = spare;
        if (wait == null) {
            wait = new Wait();
        } else {
            spare = wait.next;
            spareCount--;
            wait.next = null;
        }
        if (event != null) {
            event.needs++;
        }
        wait.event = event;
        // Storing a reference costs the collector's barrier, and the source is mostly the same.
        if (wait.source != source) {
            wait.source = source;
        }
        wait.handler = handler;
        wait.isRouted = isRouted;
        wait.status = Wire.PENDING;
        return wait;
    }

    /**
     * Under the lock. Retires this wait and those that are chained to it. Fills in the tokens that the caller must let
     * go of, at most two for each, and returns their count.
     */
    int retire(long[] tokens) {
        int count = clear(tokens, 0);
        int length = 1;
        Wait last = this;
        for (; last.next != null; length++) {
            last = last.next;
            count = last.clear(tokens, count);
        }
        if (spareCount < MOST_SPARE) {
            last.next = spare;
            spare = this;
            spareCount += length;
        }
        return count;
    }

    private int clear(long[] tokens, int count) {
        int added = count;
        if (witness != 0) {
            tokens[added++] = witness;
            witness = 0;
            isObserved = false;
            hasWaitedForCallback = false;
        }
        if (event != null && --event.needs == 0 && event.hold != 0) {
            tokens[added++] = event.hold;
            event.hold = 0;
        }
        event = null;
        handler = null;
        flushes = 0;
        return added;
    }

    /** Retires it alone. */
    void discard() {
        long[] tokens = new long[2];
        int count;
        MailLock.lock();
        try {
            count = retire(tokens);
        } finally {
            MailLock.unlock();
        }
        Slots.letGo(tokens, count);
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
        flushes = attempt;
    }

    /** The first attempt is for the queue, and the second for the other queues, which its commands may wait for. */
    static boolean flush(Source source, int attempt) {
        return attempt > 0 && Native.flush(source.queue, source.queueSerial, attempt > 1);
    }
}
