package org.lwjgl.clarion;

/**
 * One drain of a mailbox. It takes the first waits of each list in hand, asks the driver after them in one call, runs
 * those that have ended and puts the rest back. A handler that drains in its turn gets another of these.
 */
final class Drain {
    /** A list whose first event is pending costs one question, however long it is. Then batches grow by this. */
    private static final int GROWTH = 16;

    private final Inbox inbox;
    private final Waits waits;
    private final Mail mail;
    /** Addresses and then statuses while asking; tokens while retiring. */
    private final long[] numbers = new long[2 * Wire.BATCH];

    private PendingList source;
    /** The chain of waits in hand, or null. */
    private Wait batch;
    /** How many of them have been run or are running. */
    private int started;
    private int delivered;
    private int failed;
    private int threw;

    private boolean isTimed;
    private long deadline;
    private boolean isOutOfTime;
    private int ran;

    Drain(Inbox inbox, Waits waits, Mail mail) {
        this.inbox = inbox;
        this.waits = waits;
        this.mail = mail;
    }

    /** Runs what has ended or arrived; if {@code timed}, only until {@code System.nanoTime()} passes the deadline. */
    int run(boolean timed, long until) {
        isTimed = timed;
        deadline = until;
        isOutOfTime = false;
        ran = 0;
        long began = Labels.tracing ? Native.now() : 0;
        // Read before the lists are: a buffer's destructor then runs after the handlers of the commands that used it.
        long envelopes = mail.envelopes();
        int tasks;
        MailLock.lock();
        try {
            tasks = mail.taskCount;
            waits.sortIn();
        } finally {
            MailLock.unlock();
        }
        int lists = waits.lists.size();

        // The mail has a turn like each list. After a spent budget the next one starts, so that none starves.
        int turn = inbox.firstTurn <= lists ? inbox.firstTurn : 0;
        for (int left = lists + 1; left > 0 && !isOutOfTime; left--, turn = turn == lists ? 0 : turn + 1) {
            if (turn < lists) {
                runList(waits.lists.get(turn));
            } else {
                runMail(envelopes, tasks);
            }
        }
        inbox.firstTurn = isOutOfTime ? turn : 0;
        if (began != 0 && ran > 0) {
            Native.drained(began, ran);
        }
        return ran;
    }

    /** How many waits have been run or are running, and are still counted. */
    int started() {
        return started;
    }

    /** Under the lock: returns the waits that are in hand, for a handler that is about to work on the lists. */
    void putBack() {
        Wait last = null;
        Wait rest = batch;
        for (int index = 0; index < started; index++) {
            last = rest;
            rest = rest.next;
        }
        if (last == null) {
            batch = null;
        } else {
            last.next = null;
        }
        if (rest != null) {
            source.putBack(rest);
        }
    }

    private void runList(PendingList list) {
        for (int size = 1; !isOutOfTime && take(list, size); size = Math.min(size * GROWTH, Wire.BATCH)) {
            Wait pending = ask(list.source);
            int attempt = pending == null || !inbox.mayFlush(list.source) ? 0 : pending.nextFlush(pending.status);
            long number = pending == null ? 0 : pending.number;
            runBatch(pending);
            if (pending != null && !flush(list, number, attempt)) {
                return;
            }
        }
    }

    /** Returns whether the list is worth another look. */
    private boolean flush(PendingList list, long number, int attempt) {
        if (!Wait.flush(list.source, attempt)) {
            return false;
        }
        MailLock.lock();
        try {
            Wait first = list.peek();
            if (first != null && first.number == number) {
                first.noteFlush(attempt);
            }
        } finally {
            MailLock.unlock();
        }
        return list.source.runsInFlush;
    }

    private boolean take(PendingList list, int most) {
        source = list;
        MailLock.lock();
        try {
            batch = list.pollChain(most);
        } finally {
            MailLock.unlock();
        }
        return batch != null;
    }

    /** Returns the batch's first wait that has not ended, or null. */
    private Wait ask(Source from) {
        Wait wait = batch;
        while (wait != null) {
            if (wait.isHeard()) {
                wait = wait.next;
                continue;
            } else if (from.queue == 0) {
                break;
            }
            int count = 0;
            for (Wait asked = wait; asked != null; asked = from.hidesFailure ? null : asked.next) {
                numbers[count++] = asked.event.address;
            }
            // Some drivers run callbacks inside a query, and a handler that drained would take the batch away.
            inbox.isAsking = true;
            try {
                count = Math.min(count, Native.askStatuses(from.contextSerial, numbers, count) + 1);
            } finally {
                inbox.isAsking = false;
            }
            for (int index = 0; index < count; index++, wait = wait.next) {
                if (!wait.accept((int) numbers[index])) {
                    return wait;
                }
            }
        }
        return wait;
    }

    /** A handler may cut the chain behind its own wait, through {@link #putBack}. */
    private void runBatch(Wait pending) {
        Wait wait = batch;
        try {
            for (; wait != pending && wait != null && !isOutOfTime; wait = wait.next) {
                started++;
                runHandler(wait);
            }
        } finally {
            retire(wait != null);
        }
    }

    private void runHandler(Wait wait) {
        if (inbox.isCancelled(wait)) {
            Cancellable.cancel(wait.handler);
            return;
        }
        int result = Labels.isObserved ? runObserved(wait) : Dispatch.handler(wait);
        delivered++;
        failed += wait.status < 0 ? 1 : 0;
        threw += (result & Wire.THREW) == 0 ? 0 : 1;
        count();
    }

    private static int runObserved(Wait wait) {
        if (!wait.isObserved) {
            long earlier = wait.witness;
            if (wait.callWitness(0, Wire.OF_HANDLER | Wire.IS_LATECOMER) != 0) {
                return Dispatch.handler(wait);
            } else if (earlier != 0) {
                Slots.letGo(earlier);
            }
        }
        long envelope = (long) wait.status << 32 | wait.witness & Wire.INDEX_MASK;
        long began = Native.entering(envelope);
        int result = Dispatch.handler(wait);
        Native.left(envelope, began, result);
        return result;
    }

    private void retire(boolean hasRest) {
        int tokens;
        MailLock.lock();
        try {
            if (hasRest) {
                putBack();
            }
            tokens = batch == null ? 0 : batch.retire(numbers);
            waits.countOff(started);
            Waits.delivered += delivered;
            Waits.failed += failed;
            Waits.threw += threw;
            started = 0;
            batch = null;
        } finally {
            MailLock.unlock();
        }
        delivered = 0;
        failed = 0;
        threw = 0;
        Slots.letGo(numbers, tokens);
    }

    /** Only what had arrived: envelopes up to this number, and this many tasks. */
    private void runMail(long envelopes, int tasks) {
        for (int tasksLeft = tasks; !isOutOfTime;) {
            Runnable task = tasksLeft > 0 ? mail.takeTask() : null;
            if (task != null) {
                tasksLeft--;
                Dispatch.task(task);
                count();
            } else if (mail.envelopesTaken() < envelopes) {
                runEnvelope(mail.takeEnvelope());
            } else {
                return;
            }
        }
    }

    private void runEnvelope(long envelope) {
        if ((envelope & Wire.HINT) == 0) {
            Native.deliver(envelope);
            count();
            return;
        }
        MailLock.lock();
        try {
            batch = waits.takeHinted((int) envelope & Wire.INDEX_MASK);
        } finally {
            MailLock.unlock();
        }
        if (batch != null) {
            runBatch(null);
        }
    }

    private void count() {
        ran++;
        isOutOfTime = isTimed && System.nanoTime() - deadline >= 0;
    }
}
