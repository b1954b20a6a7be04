package org.lwjgl.clarion;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Guards what waits in all mailboxes. It is held only while links and counts change, never during a call to the driver
 * or a handler. Taking it is one locked instruction and leaving it is none, half of what a monitor costs.
 */
final class MailLock {
    private static final AtomicInteger TAKEN = new AtomicInteger();
    private static final int YIELDS = 100;
    private static final long PAUSE_NANOS = 20_000;

    private MailLock() {
    }

    static void lock() {
        if (!TAKEN.compareAndSet(0, 1)) {
            contend();
        }
    }

    static void unlock() {
        TAKEN.lazySet(0);
    }

    private static void contend() {
        for (int attempt = 0; TAKEN.get() != 0 || !TAKEN.compareAndSet(0, 1); attempt++) {
            if (attempt < YIELDS) {
                Thread.yield();
            } else {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }
}
