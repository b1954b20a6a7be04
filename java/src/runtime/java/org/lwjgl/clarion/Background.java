package org.lwjgl.clarion;

/**
 * The mailbox that a thread of Clarion's drains. It hears of events for executors that are no mailbox, and keeps
 * objects reachable until their work has ended.
 */
public final class Background {
    private static Inbox inbox;
    private static volatile Inbox served;

    private Background() {
    }

    /** Starts the thread, unless it runs. */
    public static Inbox start() {
        return served != null ? served : startThread();
    }

    static synchronized Inbox inbox() {
        if (inbox == null) {
            inbox = new Inbox(true);
        }
        return inbox;
    }

    private static synchronized Inbox startThread() {
        if (served == null) {
            Inbox own = inbox();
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
