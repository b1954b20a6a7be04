package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;

/** The threads that wait for a mailbox. One joins, then looks for work once more, and only then sleeps. */
final class Sleepers {
    /** By the mailbox's id, for as long as the game can reach it: a closed one can still be waited for. */
    private static final Map<Integer, Sleepers> ALL = Collections.synchronizedMap(new WeakHashMap<>());

    /** A thread that is woken is taken off. */
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean mayHaveAny;

    private Sleepers() {
    }

    /** The caller must keep the very key. */
    static Sleepers open(Integer mailbox) {
        Sleepers sleepers = new Sleepers();
        ALL.put(mailbox, sleepers);
        return sleepers;
    }

    static void wake(int mailbox) {
        Sleepers sleepers = ALL.get(mailbox);
        if (sleepers != null) {
            sleepers.wake();
        }
    }

    synchronized void join() {
        mayHaveAny = true;
        threads.add(Thread.currentThread());
    }

    /** Returns at once if the thread has been woken since it joined: a handler may have used up that unpark. */
    void sleep(long nanos) {
        if (hasCurrentThread()) {
            LockSupport.parkNanos(this, nanos);
        }
    }

    synchronized void leave() {
        threads.remove(Thread.currentThread());
    }

    void wake() {
        if (mayHaveAny) {
            wakeAll();
        }
    }

    private synchronized boolean hasCurrentThread() {
        return threads.contains(Thread.currentThread());
    }

    /** The list changes last, so that whatever is thrown leaves each thread to a later call. */
    private synchronized void wakeAll() {
        for (int index = 0; index < threads.size(); index++) {
            LockSupport.unpark(threads.get(index));
        }
        threads.clear();
        mayHaveAny = false;
    }
}
