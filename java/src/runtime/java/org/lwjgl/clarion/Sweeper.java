package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The thread that asks after {@link Transfers} when the game does not. It sleeps while there are none. */
final class Sweeper extends Thread {
    /** The queues that have transfers, or had a moment ago. Written under the lock; only this thread removes any. */
    static volatile Transfers first;

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    /** The transfers of a released queue may never end. This still leaves time to relieve a {@link Shortage}. */
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    /** With very many pending, it rests this many times as long as it worked. */
    private static final int REST_FACTOR = 50;
    /** Longer than a frame, since waking this thread costs the game's more than a transfer does. */
    private static final int IDLE_ROUNDS = 25;
    /** A released queue stays just long enough for a shortage to be seen. */
    private static final int LAST_ROUNDS = 3;
    private static Sweeper sweeper;

    private final Shortage shortage = new Shortage();
    private long pause = PAUSE_NANOS;

    private Sweeper() {
        super("Clarion sweeper");
        setDaemon(true);
        // Some drivers run callbacks inside a query.
        setContextClassLoader(FirstUse.contextLoader);
    }

    /** Leaves the lock, and makes sure that the queue is asked after. */
    static void unlockAndWatch(Transfers queue) {
        boolean isNew = queue.roundsLeft == 0;
        queue.roundsLeft = IDLE_ROUNDS;
        if (queue.user != Thread.currentThread()) {
            queue.user = Thread.currentThread();
        }
        if (isNew) {
            queue.nextBusy = first;
            first = queue;
        }
        BriefLock.unlock();
        if (isNew) {
            wake();
        }
    }

    @Override
    public void run() {
        while (true) {
            // An interrupt would end every pause at once.
            Thread.interrupted();
            LockSupport.parkNanos(this, first == null ? Long.MAX_VALUE : pause);
            try {
                round();
            } catch (OutOfMemoryError | SecurityException passing) {
                // A later round finds what is left.
            }
        }
    }

    private static synchronized void wake() {
        if (sweeper == null) {
            Sweeper fresh = new Sweeper();
            fresh.start();
            sweeper = fresh;
        }
        LockSupport.unpark(sweeper);
    }

    private void round() {
        boolean isShort = shortage.isOn();
        long start = System.nanoTime();
        boolean isAnyInUse = isShort;
        for (Transfers queue = first; queue != null; queue = queue.nextBusy) {
            sweep(queue, isShort);
            isAnyInUse |= !queue.isReleased();
        }
        long rest = isShort ? 0 : REST_FACTOR * (System.nanoTime() - start);
        pause = Math.min(Math.max(isAnyInUse ? PAUSE_NANOS : 2 * pause, rest), LONGEST_PAUSE_NANOS);
        if (isShort) {
            System.gc();
        }
        dropIdleQueues();
    }

    private static void sweep(Transfers queue, boolean isUrgent) {
        // The last event of a released queue may take its context along.
        boolean mayEndContext = queue.isReleased() && !queue.isEmpty();
        if (mayEndContext) {
            Native.enterDriver();
        }
        try {
            queue.sweepThoroughly(isUrgent);
        } finally {
            if (mayEndContext) {
                Native.leaveDriver();
            }
        }
    }

    /** One that is taken out keeps its link, for a thread that is just walking the list. */
    private static void dropIdleQueues() {
        BriefLock.lock();
        Transfers kept = null;
        for (Transfers queue = first; queue != null; queue = queue.nextBusy) {
            if (queue.isEmpty()) {
                queue.roundsLeft = Math.min(queue.roundsLeft, queue.isReleased() ? LAST_ROUNDS : IDLE_ROUNDS) - 1;
            }
            if (queue.roundsLeft > 0) {
                kept = queue;
                continue;
            }
            queue.user = null;
            if (kept == null) {
                first = queue.nextBusy;
            } else {
                kept.nextBusy = queue.nextBusy;
            }
        }
        BriefLock.unlock();
    }
}
