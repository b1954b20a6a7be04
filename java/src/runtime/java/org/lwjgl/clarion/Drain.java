package org.lwjgl.clarion;

import java.util.Arrays;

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
    private final Wait[] batch = new Wait[Wire.BATCH];
    /** Addresses and then statuses while asking; tokens while retiring. */
    private final long[] numbers = new long[2 * Wire.BATCH];

    private PendingList source;
    /** The waits before this have been run or are running. Those from here to the end are in hand. */
    private int next;
    private int end;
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
        return next;
    }

    /** Under the lock: returns the waits that are in hand, for a handler that is about to work on the lists. */
    void putBack() {
        while (end > next) {
            source.putBack(batch[--end]);
            batch[end] = null;
        }
    }

    private void runList(PendingList list) {
        for (int size = 1; !isOutOfTime && take(list, size); size = Math.min(size * GROWTH, Wire.BATCH)) {
            int taken = end;
            int ended = ask(list.source);
            Wait pending = ended < taken ? batch[ended] : null;
            int attempt = pending == null || !inbox.mayFlush(list.source) ? 0 : pending.nextFlush(pending.status);
            long number = pending == null ? 0 : pending.number;
            runBatch(ended);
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
            for (Wait wait; end < most && (wait = list.poll()) != null;) {
                batch[end++] = wait;
            }
        } finally {
            MailLock.unlock();
        }
        return end > 0;
    }

    /** Returns how many of the batch's first waits have ended. */
    private int ask(Source from) {
        int ended = 0;
        while (ended < end) {
            if (batch[ended].isHeard()) {
                ended++;
                continue;
            } else if (from.queue == 0) {
                break;
            }
            int count = from.hidesFailure ? 1 : end - ended;
            for (int index = 0; index < count; index++) {
                numbers[index] = batch[ended + index].event.address;
            }
            // Some drivers run callbacks inside a query, and a handler that drained would take the batch away.
            inbox.isAsking = true;
            try {
                count = Math.min(count, Native.askStatuses(from.contextSerial, numbers, count) + 1);
            } finally {
                inbox.isAsking = false;
            }
            for (int index = 0; index < count; index++, ended++) {
                if (!batch[ended].accept((int) numbers[index])) {
                    return ended;
                }
            }
        }
        return ended;
    }

    private void runBatch(int ended) {
        try {
            while (next < ended && next < end && !isOutOfTime) {
                runHandler(batch[next++]);
            }
        } finally {
            retire();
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

    private void retire() {
        int tokens = 0;
        MailLock.lock();
        try {
            putBack();
            for (int index = 0; index < next; index++) {
                tokens = batch[index].retire(numbers, tokens);
            }
            Arrays.fill(batch, 0, next, null);
            waits.countOff(next);
            Waits.delivered += delivered;
            Waits.failed += failed;
            Waits.threw += threw;
            next = 0;
            end = 0;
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
            batch[0] = waits.takeHinted((int) envelope & Wire.INDEX_MASK);
            end = batch[0] == null ? 0 : 1;
        } finally {
            MailLock.unlock();
        }
        if (end > 0) {
            runBatch(1);
        }
    }

    private void count() {
        ran++;
        isOutOfTime = isTimed && System.nanoTime() - deadline >= 0;
    }
}
