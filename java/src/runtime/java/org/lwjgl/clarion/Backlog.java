package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Questions about all the waits of a mailbox, from any thread. Each works on copies, and so disturbs no drain. */
final class Backlog {
    private Backlog() {
    }

    /** How many have ended. */
    static long of(Waits waits) {
        Map<Source, Long> firstPending = new IdentityHashMap<>();
        return count(waits::forEach, copy -> {
            Source source = copy.source;
            if (copy.status <= 0 || source.needsWitnesses) {
                return copy.status <= 0;
            } else if (copy.event.order > firstPending.getOrDefault(source, Long.MAX_VALUE)) {
                return false;
            } else if (Native.askStatus(source.contextSerial, copy.event.address) <= 0) {
                return true;
            }
            firstPending.put(source, copy.event.order);
            return false;
        });
    }

    /** Whether any will end without a user event being set. */
    static boolean hasWorkUnderWay(Waits waits) {
        Map<Source, Long> gatedSince = new IdentityHashMap<>();
        Predicate<Wait> isUnderWay = copy -> copy.status <= 0 || (copy.source.queue == 0
                ? !Native.mayBeGated(copy.source.contextSerial, copy.event.address)
                : copy.event.waitClock() <= gatedSince.computeIfAbsent(copy.source, Backlog::gatedSince));
        // A closing mailbox asks after each drain, and the first of a list mostly gives the answer.
        return count(waits::forEachFirst, isUnderWay) > 0 || count(waits::forEach, isUnderWay) > 0;
    }

    private static long gatedSince(Source source) {
        return Native.gatedSince(source.queueSerial);
    }

    private static long count(Consumer<Consumer<Wait>> waits, Predicate<Wait> condition) {
        List<Wait> copies = new ArrayList<>();
        BriefLock.lock();
        try {
            waits.accept(wait -> {
                Wait copy = Wait.obtain(wait.event, wait.source, null, false);
                copy.status = wait.isHeard() ? wait.status : Wire.PENDING;
                copies.add(copy);
            });
        } finally {
            BriefLock.unlock();
        }
        try {
            return copies.stream().filter(condition).count();
        } finally {
            copies.forEach(Wait::discard);
        }
    }
}
