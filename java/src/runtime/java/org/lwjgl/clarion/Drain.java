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
    /** The batch's addresses, and then its statuses. */
    private final long[] numbers = new long[Wire.BATCH];

    private PendingList list;
    /** The chain of waits in hand, or null. */
    private Wait batch;
    /** How many of them have been run or are running. */
    private int started;
    private int cancelled;
    private int failed;
    private int threw;

    /** Waits with a higher number came during this drain, and are for the next. */
    private long latest;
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
        int lists;
        BriefLock.lock();
        try {
            tasks = mail.taskCount;
            waits.sortIn();
            lists = waits.lists.size();
            latest = waits.latest;
        } finally {
            BriefLock.unlock();
        }

        // The mail has a turn like each list. After a spent budget the next one starts, so that none starves.
        int turn = inbox.firstTurn <= lists ? inbox.firstTurn : 0;
        for (int left = lists + 1; left > 0 && !isOutOfTime; left--, turn = turn == lists ? 0 : turn + 1) {
            if (turn < lists) {
                runList(turn);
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
            list.putBack(rest);
        }
    }

    private void runList(int index) {
        for (int size = 1; !isOutOfTime; size = Math.min(size * GROWTH, Wire.BATCH)) {
            int count = take(index, size);
            if (count == 0) {
                return;
            }
            int ended = ask(list.source, count);
            runBatch(ended);
            if (ended < count && !flush((int) numbers[ended])) {
                return;
            }
        }
    }

    /** Flushes for the list's first command, which has this status. Returns whether the list is worth another look. */
    private boolean flush(int status) {
        if (!inbox.mayFlush(list.source)) {
            return false;
        }
        BriefLock.lock();
        Wait first = list.peek();
        int attempt = first == null ? 0 : list.hasUnflushed() ? 1 : first.nextFlush(status);
        long newest = waits.latest;
        long number = first == null ? 0 : first.number;
        BriefLock.unlock();
        if (!Wait.flush(list.source, attempt)) {
            return false;
        }
        BriefLock.lock();
        list.flushedUpTo = attempt == 1 ? newest : list.flushedUpTo;
        if (first == list.peek() && first.number == number) {
            first.noteFlush(attempt);
        }
        BriefLock.unlock();
        return list.source.runsInFlush;
    }

    private int take(int index, int most) {
        BriefLock.lock();
        try {
            list = waits.lists.get(index);
            Wait first = list.peek();
            int count = list.cut(most, latest, numbers);
            batch = count == 0 ? null : first;
            return count;
        } finally {
            BriefLock.unlock();
        }
    }

    /** Fills in the statuses, up to the first wait that has not ended. Returns how many have. */
    private int ask(Source from, int count) {
        // Some drivers run callbacks inside a query, and a handler that drained would take the batch away.
        inbox.isAsking = true;
        try {
            if (from.queue != 0 && batch.witness == 0 && !from.needsWitnesses) {
                return Native.askStatuses(from.contextSerial, numbers, count);
            }
            int ended = 0;
            for (Wait wait = batch; wait != null; wait = wait.next, ended++) {
                boolean hasEnded = wait.isHeard()
                        || from.queue != 0 && wait.accept(Native.askStatus(from.contextSerial, numbers[ended]));
                numbers[ended] = wait.status;
                if (!hasEnded) {
                    break;
                }
            }
            return ended;
        } finally {
            inbox.isAsking = false;
        }
    }

    /** A handler may cut the chain behind its own wait, through {@link #putBack}. */
    private void runBatch(int ended) {
        Wait wait = batch;
        try {
            if (ended > 0) {
                letGoOfEndedTransfers();
            }
            for (int index = 0; index < ended && wait != null && !isOutOfTime; index++, wait = wait.next) {
                started = index + 1;
                runHandler(wait, (int) numbers[index]);
            }
        } finally {
            retire(wait != null);
        }
    }

    private void letGoOfEndedTransfers() {
        // As in asking.
        inbox.isAsking = true;
        try {
            Transfers.look();
        } finally {
            inbox.isAsking = false;
        }
    }

    private void runHandler(Wait wait, int status) {
        if (inbox.isCancelled(wait)) {
            cancelled++;
            Cancellable.cancel(wait.handler);
            return;
        }
        wait.status = status;
        wait.event.wasDelivered = true;
        int result = Labels.isObserved ? runObserved(wait) : Dispatch.handler(wait, inbox.rawCaller);
        if ((result & Wire.THREW) != 0) {
            threw++;
        }
        if (status < 0) {
            failed++;
        }
        count();
    }

    private int runObserved(Wait wait) {
        if (!wait.isObserved) {
            long earlier = wait.witness;
            if (wait.callWitness(0, Wire.OF_HANDLER | Wire.IS_LATECOMER) != 0) {
                return Dispatch.handler(wait, inbox.rawCaller);
            } else if (earlier != 0) {
                Slots.letGo(earlier);
            }
        }
        long envelope = (long) wait.status << 32 | wait.witness & Wire.INDEX_MASK;
        long began = Native.entering(envelope);
        int result = Labels.ofClass(wait.handler) | Dispatch.handler(wait, inbox.rawCaller);
        Native.left(envelope, began, result);
        return result;
    }

    private void retire(boolean hasRest) {
        Leftovers leftovers;
        BriefLock.lock();
        try {
            if (hasRest) {
                putBack();
            }
            leftovers = Wait.retire(batch);
            waits.countOff(started);
            Waits.delivered += started - cancelled;
            Waits.failed += failed;
            Waits.threw += threw;
            started = 0;
            batch = null;
        } finally {
            BriefLock.unlock();
        }
        cancelled = 0;
        failed = 0;
        threw = 0;
        Leftovers.settle(leftovers);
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
        BriefLock.lock();
        try {
            batch = waits.takeHinted((int) envelope & Wire.INDEX_MASK);
        } finally {
            BriefLock.unlock();
        }
        if (batch != null) {
            numbers[0] = batch.status;
            runBatch(1);
        }
    }

    private void count() {
        ran++;
        if (isTimed) {
            isOutOfTime = System.nanoTime() - deadline >= 0;
        }
    }
}
