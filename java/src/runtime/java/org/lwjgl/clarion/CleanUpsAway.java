package org.lwjgl.clarion;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the clean-ups that a closed mailbox has left to the background, so that the game can wait for them. */
final class CleanUpsAway {
    /** By the mailbox's id. A worker may come late for as long as it can reach the mailbox, which holds the key. */
    private static final Map<Integer, CleanUpsAway> ALL = Collections.synchronizedMap(new WeakHashMap<>());

    private final AtomicLong count = new AtomicLong();
    private final Sleepers sleepers;

    CleanUpsAway(Integer key, Sleepers sleepers) {
        this.sleepers = sleepers;
        ALL.put(key, this);
    }

    /** Comes before the slot with this index leaves the mailbox. */
    static void send(int mailbox, int index) {
        CleanUpsAway away = ALL.get(mailbox);
        Object[] page = Slots.page(index);
        int place = Slots.place(index) + Slots.CLEAN_UP;
        Runnable cleanUp = (Runnable) page[place];
        Runnable counted = () -> away.run(cleanUp);
        away.count.incrementAndGet();
        page[place] = counted;
    }

    long count() {
        return count.get();
    }

    private void run(Runnable cleanUp) {
        try {
            cleanUp.run();
        } finally {
            if (count.decrementAndGet() == 0) {
                sleepers.wake();
            }
        }
    }
}
