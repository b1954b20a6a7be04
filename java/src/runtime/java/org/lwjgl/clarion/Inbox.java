package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BooleanSupplier;

/**
 * Java's half of a mailbox, in no type of any binding's: who drains, who sleeps, and closing. Rust has all that waits.
 * {@code dev.clarion.Mailbox} says what each method promises.
 *
 * <p>Anything may be thrown at any call. So each field is put right by a plain assignment in a {@code finally}.
 */
public final class Inbox {
    /** If every handler drains, the nesting would be as deep as the backlog. Below this, the outer drains go on. */
    private static final int DEEPEST_DRAIN = 8;
    /** How often to look again where no wake-up is certain: a driver may be silent, and a drainer may be stopped. */
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long UNTIMED = Long.MAX_VALUE;
    /** In place of a count: another thread is draining. */
    private static final int TAKEN = -1;
    private static final AtomicReferenceFieldUpdater<Inbox, Thread> DRAINER =
            AtomicReferenceFieldUpdater.newUpdater(Inbox.class, Thread.class, "drainer");

    public final int id;

    /** The same, as the object that its sleepers are found by. */
    private final Integer key;
    private final Sleepers sleepers;
    private volatile Thread drainer;
    /** A sleeper waits for the drainer to be done. */
    private volatile boolean isWanted;
    private volatile boolean isClosing;
    /** All its handlers have run. */
    private volatile boolean isClosed;

    // The drainer's.
    private int depth;
    private boolean isFinishing;

    static {
        Classes.initialize(Drain.class, Background.class, Cancellable.class);
    }

    public Inbox() {
        this(Native.openMailbox());
    }

    Inbox(int id) {
        this.id = id;
        key = id;
        sleepers = Sleepers.open(key);
    }

    public boolean isClosing() {
        return isClosing;
    }

    /** False if the mailbox is closing. */
    public boolean post(Runnable task) {
        return Native.addTask(id, Slots.take(task, null), true);
    }

    /** Adds a task that waits for a queue. Returns 0, {@link Wire#CLOSED} or {@link Wire#UNKNOWN}. */
    public int after(long queue, boolean isRaw, Runnable task, Runnable cleanUp) {
        int tag = prepare(task, cleanUp);
        return added(Native.addAfter(id, Slots.take(task, null, cleanUp), tag, queue, isRaw));
    }

    /** Comes before each wait, and returns its tag. The clean-up may be null. */
    public static int prepare(Object handler, Runnable cleanUp) {
        if (cleanUp == null) {
            return Labels.ofSite(handler);
        }
        // Now, since whatever is thrown later must not leave the clean-up with no thread to run it.
        Background.start();
        return Labels.ofSite(handler) | Wire.HAS_CLEAN_UP;
    }

    /** Comes after each wait with what Rust has said to it, and returns that. */
    public int added(int result) {
        if (result == Wire.CLOSED) {
            Background.start();
        }
        return result;
    }

    /** Counts a task as pending that {@link #fulfil} will make due. Returns 0 if the mailbox is closing. */
    public long expect(Cancellable task) {
        long token = Slots.take(task, null);
        return Native.addTask(id, token, false) ? token : 0;
    }

    /** Does nothing if the task has been cancelled. */
    public void fulfil(long token) {
        Native.fulfil(id, token);
    }

    public long pending() {
        return Native.pending(id);
    }

    public int drain() {
        return drainFor(UNTIMED);
    }

    public int drainFor(long nanos) {
        return Math.max(0, drain(nanos, false));
    }

    /** Drains and sleeps until {@code isDone}, or without that until something has run. Returns how many ran. */
    public int drainUntil(BooleanSupplier isDone, long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        int ran = 0;
        for (boolean isDrowsy = false;; isDrowsy = true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                if (isDrowsy) {
                    prepareToBeWoken();
                }
                int more = drain(UNTIMED, isDrowsy);
                ran += Math.max(0, more);
                long left = deadline - System.nanoTime();
                if (left <= 0 || (isDone == null ? ran > 0 || !canRun() : isDone.getAsBoolean())) {
                    return ran;
                } else if (isDrowsy && more == TAKEN) {
                    awaitDrainer(Math.min(left, PAUSE));
                } else if (isDrowsy && more == 0) {
                    sleepers.sleep(left);
                }
            } finally {
                if (isDrowsy) {
                    sleepers.leave();
                }
            }
        }
    }

    /** Cancels the game's own handlers, tasks and futures, and forgets the tickets. */
    public void cancelPending() {
        if (Native.cancelPending(id)) {
            Background.start();
        }
    }

    public void cancelAndClose() {
        // A drain on another thread that saw it closing any sooner would wait for the device.
        Native.beginClosing(id);
        cancelPending();
        close();
    }

    public void close() {
        isClosing = true;
        Native.beginClosing(id);
        boolean wasInterrupted = false;
        try {
            for (int pauses = 0; !isClosed && !finishUnlessTaken(pauses > 0); pauses++) {
                wasInterrupted |= Thread.interrupted();
                sleepers.join();
                awaitDrainer(PAUSE);
                sleepers.leave();
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public void wake() {
        sleepers.wake();
    }

    /** False if another thread is draining, which will do it when it is done. */
    private boolean finishUnlessTaken(boolean hasWaited) {
        Thread other = drainer;
        Thread self = Thread.currentThread();
        if (hasWaited && other != null && Threads.isExiting(other) && DRAINER.compareAndSet(this, other, self)) {
            isFinishing = false;
            depth = Math.min(depth, DEEPEST_DRAIN - 1);
        }
        drain(UNTIMED, false);
        return isClosed || drainer == self;
    }

    private boolean canRun() {
        return !isClosed && (drainer != Thread.currentThread() || depth < DEEPEST_DRAIN);
    }

    /** With {@code isDrowsy} the thread is among the sleepers, and is going to sleep unless something runs. */
    private int drain(long nanos, boolean isDrowsy) {
        Thread self = Thread.currentThread();
        boolean isOutermost = drainer != self;
        boolean wasClosed = isClosed;
        int ran;
        try {
            if (isOutermost ? !DRAINER.compareAndSet(this, null, self) : depth >= DEEPEST_DRAIN) {
                return isOutermost ? TAKEN : 0;
            }
            ran = runArrived(nanos);
            if (isClosing && !isClosed && !isFinishing) {
                finish();
            }
            if (isClosed && isOutermost) {
                Native.freeMailbox(id);
            }
        } finally {
            if (isOutermost && drainer == self) {
                drainer = null;
            }
        }
        // A sleeper may be waiting for what has run, or for news that has gone with it.
        if (ran > 0 || isClosing && !wasClosed || isWanted || isDrowsy && !Native.prepareSleep(id)) {
            isWanted = false;
            sleepers.wake();
        }
        return ran;
    }

    private int runArrived(long nanos) {
        int outer = depth;
        try {
            depth = outer + 1;
            return Drain.run(id, outer, nanos);
        } finally {
            depth = outer;
        }
    }

    private void finish() {
        try {
            isFinishing = true;
            Native.giveRoutedBack(id);
            runUntilOnlyGatedWorkIsLeft();
            cancelPending();
            Native.endClosing(id);
            runArrived(UNTIMED);
            isClosed = true;
        } finally {
            isFinishing = false;
        }
    }

    private void runUntilOnlyGatedWorkIsLeft() {
        boolean wasInterrupted = false;
        for (boolean isDone = false; !isDone; sleepers.leave()) {
            prepareToBeWoken();
            // Asked before the drain, so that work whose gate opens in between is run and not cancelled.
            isDone = !Native.hasWorkUnderWay(id);
            if (runArrived(UNTIMED) > 0) {
                isDone = false;
            } else if (!isDone && Native.prepareSleep(id)) {
                wasInterrupted |= Thread.interrupted();
                sleepers.sleep(PAUSE);
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Comes before the last look for work, so that whatever that misses finds a sleeper to wake. */
    private void prepareToBeWoken() {
        sleepers.join();
        Native.announceSleep(id);
    }

    /** For a thread that is among the sleepers. */
    private void awaitDrainer(long nanos) {
        isWanted = true;
        if (drainer != null && !isClosed) {
            sleepers.sleep(nanos);
        }
    }
}
