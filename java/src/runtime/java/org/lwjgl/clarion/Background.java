package org.lwjgl.clarion;

/**
 * The mailbox that a thread of Clarion's drains. It hears of events for executors that are no mailbox, keeps
 * objects reachable until their work has ended, and runs the clean-ups that closed mailboxes leave.
 */
public final class Background {
    private static volatile Inbox served;

    private Background() {
    }

    /** Starts the thread, unless it runs. */
    public static Inbox start() {
        return served != null ? served : startThread();
    }

    private static synchronized Inbox startThread() {
        if (served == null) {
            Inbox own = new Inbox(Wire.BACKGROUND);
            Threads.make("Clarion futures", 0, () -> serve(own)).start();
            served = own;
        }
        return served;
    }

    private static void serve(Inbox own) {
        while (true) {
            try {
                own.drainUntil(null, Long.MAX_VALUE);
            } catch (Throwable passing) {
                // An interrupt, a full heap or Thread.stop must not leave every later future pending.
            }
        }
    }
}
