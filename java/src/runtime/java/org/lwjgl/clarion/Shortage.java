package org.lwjgl.clarion;

import java.lang.ref.WeakReference;

/**
 * Tells the sweeper when a game's thread has run out of direct memory. The JDK then collects once, and retries for half
 * a second without collecting again. A buffer that Clarion lets go of in that time needs another collection, or the
 * game would get an {@link OutOfMemoryError} that it does not get on stock.
 */
final class Shortage {
    /** The thread may be between two sleeps in the first round after the collection. */
    private static final int ROUNDS_AFTER_COLLECTION = 3;

    /** Cleared by any collection. */
    private WeakReference<Object> sentinel = new WeakReference<>(new Object());
    private int roundsLeft;

    /** Called once in each round. It takes a stack trace only just after a collection, and of a thread that sleeps. */
    boolean isOn() {
        if (sentinel.get() == null) {
            sentinel = new WeakReference<>(new Object());
            roundsLeft = ROUNDS_AFTER_COLLECTION;
        } else if (roundsLeft == 0) {
            return false;
        }
        roundsLeft--;
        Thread asked = null;
        for (Transfers queue = Sweeper.first; queue != null; queue = queue.nextBusy) {
            Thread user = queue.user;
            if (user != null && user != asked && waitsForDirectMemory(user)) {
                roundsLeft = ROUNDS_AFTER_COLLECTION;
                return true;
            }
            asked = user;
        }
        return false;
    }

    private static boolean waitsForDirectMemory(Thread thread) {
        if (thread.getState() != Thread.State.TIMED_WAITING) {
            return false;
        }
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("java.nio.Bits")) {
                return true;
            }
        }
        return false;
    }
}
