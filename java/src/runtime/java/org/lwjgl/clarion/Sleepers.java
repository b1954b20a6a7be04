package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The threads that wait for a mailbox. One joins, then looks for work once more, and only then sleeps. */
final class Sleepers {
    /** Guarded by the lock. A thread that is woken is taken off. */
    private final List<Thread> threads = new ArrayList<>();

    void join() {
        BriefLock.lock();
        try {
            threads.add(Thread.currentThread());
        } finally {
            BriefLock.unlock();
        }
    }

    /** Returns at once if the thread has been woken since it joined: a handler may have used up that unpark. */
    void sleep(long nanos) {
        if (has(false)) {
            LockSupport.parkNanos(this, nanos);
        }
    }

    void leave() {
        has(true);
    }

    void wake() {
        BriefLock.lock();
        unlockAndWake();
    }

    /** Leaves the lock, and then wakes them all. */
    void unlockAndWake() {
        if (threads.isEmpty()) {
            BriefLock.unlock();
        } else {
            unlockAndUnpark();
        }
    }

    private void unlockAndUnpark() {
        Thread only = null;
        List<Thread> several = null;
        try {
            // One is the usual case, and makes no garbage.
            if (threads.size() == 1) {
                only = threads.remove(0);
            } else {
                several = new ArrayList<>(threads);
                threads.clear();
            }
        } finally {
            BriefLock.unlock();
        }
        if (only != null) {
            LockSupport.unpark(only);
        } else {
            several.forEach(LockSupport::unpark);
        }
    }

    private boolean has(boolean removes) {
        BriefLock.lock();
        try {
            return removes ? threads.remove(Thread.currentThread()) : threads.contains(Thread.currentThread());
        } finally {
            BriefLock.unlock();
        }
    }
}
