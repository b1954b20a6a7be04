package org.lwjgl.clarion;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The thread that asks after {@link Transfers} when the game does not. It sleeps while there are none. */
final class Sweeper extends Thread {
    /** The queues that have transfers, or had a moment ago. Written under the lock; only this thread removes any. */
    static volatile Transfers first;

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    /** The transfers of a released queue may be behind a user event that nobody will set. */
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** With very many pending, it rests this many times as long as it worked. */
    private static final int REST_FACTOR = 50;
    /** Longer than a frame, since waking this thread costs the game's more than a transfer does. */
    private static final int IDLE_ROUNDS = 25;
    private static Sweeper sweeper;

    private Sweeper() {
        super("Clarion sweeper");
        setDaemon(true);
        setContextClassLoader(null);
    }

    /** Leaves the lock, and makes sure that the queue is asked after. */
    static void unlockAndWatch(Transfers queue) {
        boolean isNew = queue.roundsLeft == 0;
        queue.roundsLeft = IDLE_ROUNDS;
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
        for (long pause = PAUSE_NANOS;;) {
            // An interrupt would end every pause at once.
            Thread.interrupted();
            LockSupport.parkNanos(this, first == null ? Long.MAX_VALUE : pause);
            long start = System.nanoTime();
            boolean isAnyInUse = false;
            for (Transfers queue = first; queue != null; queue = queue.nextBusy) {
                sweep(queue);
                isAnyInUse |= !queue.isReleased();
            }
            dropIdleQueues();
            long least = isAnyInUse ? PAUSE_NANOS : 2 * pause;
            pause = Math.min(Math.max(least, REST_FACTOR * (System.nanoTime() - start)), LONGEST_PAUSE_NANOS);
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

    private static void sweep(Transfers queue) {
        // The last event of a released queue may take its context along.
        boolean mayEndContext = queue.isReleased();
        if (mayEndContext) {
            Native.enterDriver();
        }
        try {
            queue.sweep(Integer.MAX_VALUE);
            queue.reused.advance();
        } catch (OutOfMemoryError passing) {
            // A later look finds what is left.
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
                queue.roundsLeft = queue.isReleased() ? 0 : queue.roundsLeft - 1;
            }
            if (queue.roundsLeft > 0) {
                kept = queue;
            } else if (kept == null) {
                first = queue.nextBusy;
            } else {
                kept.nextBusy = queue.nextBusy;
            }
        }
        BriefLock.unlock();
    }
}
