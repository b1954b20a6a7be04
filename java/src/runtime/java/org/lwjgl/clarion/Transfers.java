package org.lwjgl.clarion;

import java.nio.Buffer;
import java.util.concurrent.TimeUnit;

/**
 * The non-blocking transfers of one queue. Each is a wait whose handler is the host buffer, which so stays reachable
 * until the driver says that the command has ended. {@link ReusedBuffers} take a cheaper way.
 *
 * <p>Any number of threads may ask at once, and none waits for another. So an ended transfer first only loses its
 * buffer, and the last thread to leave retires it.
 */
public final class Transfers {
    /** In this time a game can allocate about half a megabyte, which is then the most that is held for no reason. */
    private static final long LOOK_NANOS = TimeUnit.MICROSECONDS.toNanos(25);
    /** A queue whose commands have not started is flushed after this many buffer elements. */
    private static final long FLUSH_WEIGHT = 1 << 18;
    /** What each transfer counts as, for its record and its event. */
    private static final long OWN_WEIGHT = 256;
    /** How many pending transfers of an out-of-order queue a game's thread asks after. */
    private static final int MOST_PENDING = 16;
    private static final int RUNNING = 1;

    // For the sweeper, under the lock.
    volatile Transfers nextBusy;
    /** For how many more rounds it stays in the list while it is empty; 0 if it is not in the list. */
    int roundsLeft;
    /** The thread of the latest transfer, while it is in the list. */
    Thread user;

    private final ReusedBuffers reused;
    private final Source source;
    private final Table events;

    // Guarded by the lock. A transfer with an event of Clarion's own has that event's address as its number.
    // Each one's status is the low half of the wait clock, as it read after the enqueue.
    private Wait head;
    private Wait tail;
    private int askers;

    // Only hints, so threads may race on them.
    private long lastLook;
    private long unflushed;

    public Transfers(Source source, Table events) {
        this.source = source;
        this.events = events;
        reused = new ReusedBuffers(source);
    }

    /** The game may have learned that a transfer has ended, and may count on its memory being free. */
    public static void look() {
        for (Transfers queue = Sweeper.first; queue != null; queue = queue.nextBusy) {
            queue.sweep(MOST_PENDING);
        }
    }

    /** The same inside a driver's callback for an event that has ended, where no context may end. */
    static void lookInCallback(Object event) {
        for (Transfers queue = Sweeper.first; queue != null; queue = queue.nextBusy) {
            if (!queue.isReleased()) {
                queue.sweep(MOST_PENDING, event);
            }
        }
    }

    /** Comes before the enqueue of a transfer for which the game asks no event. */
    public void expect(Buffer buffer, boolean hasWaitList) {
        if (!isReused(buffer, hasWaitList)) {
            Native.wantTransferEvent();
        }
    }

    /** Follows the enqueue, on its thread. {@code event} is null if the game asked for none. */
    public void add(Buffer buffer, boolean hasWaitList, Tracked event) {
        long ownEvent = event == null ? Native.takeTransferEvent() : 0;
        if (event == null ? ownEvent != 0 : !isReused(buffer, hasWaitList)) {
            addWait(buffer, event, ownEvent);
            return;
        }
        BriefLock.lock();
        try {
            reused.add(buffer);
        } finally {
            Sweeper.unlockAndWatch(this);
        }
    }

    /** Comes before {@code clFinish}. Returns what {@link #finished} takes. */
    public long finishing() {
        return reused.version();
    }

    public void finished(long finishing) {
        reused.finished(finishing);
    }

    /** Comes before the queue's release. */
    public void close(boolean withContext) {
        sweep(Integer.MAX_VALUE);
        reused.close(withContext);
    }

    /** One that waits for another command may fail out of turn, and so may a marker behind it. */
    private boolean isReused(Buffer buffer, boolean hasWaitList) {
        return !hasWaitList && source.takesMarkers && !isReleased() && reused.wants(buffer);
    }

    private void addWait(Buffer buffer, Tracked event, long ownEvent) {
        BriefLock.lock();
        try {
            Wait wait = Wait.obtain(event, source, buffer, false);
            wait.number = ownEvent;
            wait.status = (int) Tracked.waitClockNow();
            if (event != null) {
                event.hasTransfer = true;
            }
            if (event != null && source.locksEvents) {
                callWitness(wait);
            }
            append(wait);
        } finally {
            Sweeper.unlockAndWatch(this);
        }
        keepUp(buffer.capacity());
    }

    /** Only a hint without the lock. */
    boolean isEmpty() {
        return head == null && reused.isEmpty();
    }

    boolean isReleased() {
        return events.isClosed;
    }

    /** One round of the sweeper's. It is urgent if the game is waiting for the memory. */
    void sweepThoroughly(boolean isUrgent) {
        if (isUrgent && head != null && source.takesMarkers) {
            Wait.flush(source, 1);
        }
        if (head != null && source.isInOrder) {
            dropStranded();
        }
        sweep(Integer.MAX_VALUE);
        reused.advance(isUrgent);
    }

    /** Commands behind a user event that nobody can set any more will never run. */
    private void dropStranded() {
        long since = Native.strandedSince(source.queueSerial);
        BriefLock.lock();
        for (Wait wait = since < 0 ? null : head; wait != null; wait = wait.next) {
            if (wait.status - (int) since > 0) {
                wait.handler = null;
            }
        }
        BriefLock.unlock();
    }

    /** Lets go of what has ended, and stops at this many that have not. Returns the last status that it was told. */
    private int sweep(int mostPending) {
        return sweep(mostPending, null);
    }

    /** {@code heard} is the event whose callback this thread is in, or null. */
    private int sweep(int mostPending, Object heard) {
        if (head == null) {
            return 0;
        }
        BriefLock.lock();
        Wait wait = head;
        Wait last = tail;
        askers++;
        Leftovers.unsettled++;
        BriefLock.unlock();
        int status = 0;
        int seen = 0;
        try {
            for (int left = source.isInOrder ? 1 : mostPending; wait != null && left > 0; seen++) {
                status = check(wait, heard);
                left -= status > 0 ? 1 : 0;
                wait = wait == last || isOf(wait, heard) ? null : wait.next;
            }
            if (wait != null && !source.isInOrder) {
                // The game mostly waits for the newest.
                check(last, heard);
            }
        } finally {
            BriefLock.lock();
            askers--;
            Leftovers.unsettled--;
            retireAndUnlock(seen);
        }
        return status;
    }

    /** A query would block while one of the game's handlers runs for the event. Leaves the lock meanwhile. */
    private static void callWitness(Wait wait) {
        BriefLock.unlock();
        try {
            wait.callWitness(0, 0);
        } finally {
            BriefLock.lock();
        }
    }

    private void append(Wait wait) {
        if (head == null) {
            head = wait;
        } else {
            tail.next = wait;
        }
        tail = wait;
    }

    /** A game that streams and never waits must not pile its buffers up. Only its own thread is safe to flush on. */
    private void keepUp(int elements) {
        unflushed += elements + OWN_WEIGHT;
        long now = System.nanoTime();
        if (now - lastLook < LOOK_NANOS && now - lastLook >= 0) {
            return;
        }
        Wait oldest = head;
        boolean hasStarted = sweep(MOST_PENDING) <= RUNNING;
        if (hasStarted || oldest != head || oldest == tail) {
            unflushed = 0;
        } else if (unflushed >= FLUSH_WEIGHT && Wait.flush(source, 1)) {
            unflushed = 0;
            sweep(MOST_PENDING);
        }
        lastLook = System.nanoTime();
    }

    /** Takes the buffer off a transfer that has ended. Returns its status. */
    private int check(Wait wait, Object heard) {
        boolean mayAsk = heard == null || source.answersInCallbacks;
        int status = wait.handler == null || isOf(wait, heard) ? 0 : mayAsk ? statusOf(wait) : Wire.PENDING;
        if (status <= 0) {
            wait.handler = null;
        }
        return status;
    }

    private static boolean isOf(Wait wait, Object event) {
        return wait.event != null && wait.event.object == event;
    }

    private int statusOf(Wait wait) {
        return wait.witness != 0 ? Witnesses.status(wait.witness)
                : Native.askStatus(source.contextSerial, wait.event == null ? wait.number : wait.event.address);
    }

    /** Retires the ended ones among the first {@code count}, unless another thread is asking. */
    private void retireAndUnlock(int count) {
        Leftovers leftovers = null;
        try {
            Wait kept = null;
            Wait wait = askers == 0 ? head : null;
            for (int left = count; left > 0 && wait != null; left--) {
                Wait after = wait.next;
                if (wait.handler != null) {
                    kept = wait;
                } else {
                    unlink(kept, wait);
                    leftovers = retire(wait, leftovers);
                }
                wait = after;
            }
        } finally {
            BriefLock.unlock();
        }
        Leftovers.settle(leftovers);
    }

    private void unlink(Wait before, Wait wait) {
        if (before == null) {
            head = wait.next;
        } else {
            before.next = wait.next;
        }
        if (wait == tail) {
            tail = before;
        }
    }

    private static Leftovers retire(Wait wait, Leftovers leftovers) {
        if (wait.event == null) {
            return wait.retireAlone(Leftovers.addEvent(leftovers, wait.number));
        }
        wait.event.hasTransfer = false;
        return wait.retireAlone(leftovers);
    }
}
