package org.lwjgl.clarion;

import java.nio.LongBuffer;

/**
 * All that waits in a mailbox but the handlers of events, first in and first out. Drivers' threads leave envelopes in
 * Rust. Tasks stay in Java, each with the number of envelopes that came before it.
 */
final class Mail {
    final int id = Native.openMailbox();

    // Guarded by the lock. The counts are also read without it, as hints.
    final PendingList tasks = new PendingList(Source.HEARD);
    int taskCount;

    private final LongBuffer accepted = Witnesses.longs(Native.mailCounts(id));
    // Written by the draining thread alone.
    private final long[] fetched = new long[Wire.BATCH];
    private int nextFetched;
    private int endOfFetched;
    private long taken = accepted.get(0);
    private long parcelsTaken = accepted.get(1);

    /** How many envelopes have ever come. */
    long envelopes() {
        return accepted.get(0);
    }

    long envelopesTaken() {
        return taken;
    }

    boolean isEmpty() {
        return taskCount == 0 && envelopes() == taken;
    }

    /** How many things there are to run. */
    long backlog() {
        return taskCount + Math.max(0, accepted.get(1) - parcelsTaken);
    }

    /** Under the lock. */
    void addTask(Runnable task) {
        Wait wait = Wait.obtain(null, Source.HEARD, task, false);
        wait.number = envelopes();
        tasks.add(wait);
        taskCount++;
    }

    /** The next task, unless an envelope comes first. */
    Runnable takeTask() {
        if (taskCount == 0) {
            return null;
        }
        BriefLock.lock();
        try {
            Wait first = tasks.peek();
            if (first == null || first.number > taken) {
                return null;
            }
            Runnable task = (Runnable) tasks.poll().handler;
            Wait.retire(first);
            taskCount--;
            return task;
        } finally {
            BriefLock.unlock();
        }
    }

    /** There must be one. */
    long takeEnvelope() {
        if (nextFetched == endOfFetched) {
            endOfFetched = Native.takeMail(id, fetched, Wire.BATCH);
            nextFetched = 0;
        }
        long envelope = fetched[nextFetched++];
        taken++;
        parcelsTaken += (envelope & Wire.HINT) == 0 ? 1 : 0;
        return envelope;
    }
}
