package org.lwjgl.clarion;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * "The lock" of this package. It guards the objects' counts and tables, and what waits in all mailboxes. It is held
 * only while links and counts change, never during a call to the driver or a handler, and is not reentrant. Taking it
 * is one locked instruction and leaving it is none, half of what a monitor costs.
 */
public final class BriefLock {
    private static final AtomicInteger TAKEN = new AtomicInteger();
    private static final int SPINS = 200;
    private static final int YIELDS = 100;
    private static final long PAUSE_NANOS = 20_000;

    private BriefLock() {
    }

    public static void lock() {
        if (!TAKEN.compareAndSet(0, 1)) {
            contend();
        }
    }

    public static void unlock() {
        TAKEN.lazySet(0);
    }

    private static void contend() {
        for (int attempt = 0; TAKEN.get() != 0 || !TAKEN.compareAndSet(0, 1); attempt++) {
            if (attempt >= SPINS + YIELDS) {
                LockSupport.parkNanos(PAUSE_NANOS);
            } else if (attempt >= SPINS) {
                Thread.yield();
            }
        }
    }
}
