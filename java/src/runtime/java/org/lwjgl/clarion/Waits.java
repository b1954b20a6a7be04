package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The handlers that wait for events in one mailbox. Every method is called under the lock. */
final class Waits {
    // For statistics, over all mailboxes.
    static long registered;
    static long delivered;
    static long failed;
    static long threw;
    static long ended;

    /** The first holds those whose witness had reported before they were added. */
    final List<PendingList> lists = new ArrayList<>();
    /** How many there are, also in a drain's hands. Read without the lock, as a hint. */
    int count;
    /** The number of the latest. */
    long latest;

    /** Those that belong before another wait. A drain sorts them in as it starts, so they do not hold it up. */
    private final PendingList arrivals = new PendingList(Source.HEARD);
    private final Map<Source, PendingList> listOf = new IdentityHashMap<>();
    private final List<PendingList> spareLists = new ArrayList<>();
    /** The list that was last added to. */
    private PendingList recent = new PendingList(Source.HEARD);

    Waits() {
        lists.add(recent);
    }

    void add(Wait wait) {
        wait.number = ++latest;
        Source source = wait.source;
        if (recent.source != source) {
            recent = listFor(source);
        }
        if (!source.isInOrder) {
            // If it has been heard of, its hint may have come and gone.
            (wait.isHeard() ? lists.get(0) : recent).add(wait);
        } else if (wait.event.order >= recent.lastOrder) {
            recent.lastOrder = wait.event.order;
            recent.append(wait);
        } else {
            arrivals.add(wait);
        }
        count++;
        registered++;
    }

    /** Counts off waits that have been taken out for good. */
    void countOff(int gone) {
        count -= gone;
        ended += gone;
    }

    void sortIn() {
        for (Wait wait = arrivals.poll(); wait != null; wait = arrivals.poll()) {
            PendingList list = listFor(wait.source);
            list.lastOrder = Math.max(list.lastOrder, wait.event.order);
            list.add(wait);
        }
    }

    /** Takes out the wait that a hint names. Null if it has run, or is yet to be added. */
    Wait takeHinted(int index) {
        Object found = Slots.page(index)[Slots.place(index)];
        Wait wait = found instanceof Wait ? (Wait) found : null;
        if (wait == null || wait.list == null || listOf.get(wait.source) != wait.list || !wait.isHeard()) {
            return null;
        }
        wait.list.remove(wait);
        return wait;
    }

    /** Takes out those that match, each list's in order. They are still counted. */
    List<Wait> takeAll(Predicate<Wait> condition) {
        List<Wait> taken = new ArrayList<>();
        lists.forEach(list -> takeAll(list, condition, taken));
        takeAll(arrivals, condition, taken);
        return taken;
    }

    static void takeAll(PendingList list, Predicate<Wait> condition, List<Wait> into) {
        List<Wait> kept = new ArrayList<>();
        for (Wait wait = list.poll(); wait != null; wait = list.poll()) {
            (condition.test(wait) ? into : kept).add(wait);
        }
        kept.forEach(list::add);
    }

    void forEach(Consumer<Wait> action) {
        lists.forEach(list -> list.forEach(action));
        arrivals.forEach(action);
    }

    void forEachFirst(Consumer<Wait> action) {
        lists.stream().filter(list -> !list.isEmpty()).map(PendingList::peek).forEach(action);
    }

    /** Call when no drain is under way. */
    void dropEmptyLists() {
        int kept = 1;
        for (int index = 1; index < lists.size(); index++) {
            PendingList list = lists.get(index);
            if (list.isEmpty()) {
                listOf.remove(list.source);
                list.source = null;
                list.lastOrder = 0;
                spareLists.add(list);
            } else {
                lists.set(kept++, list);
            }
        }
        while (lists.size() > kept) {
            lists.remove(lists.size() - 1);
        }
    }

    private PendingList listFor(Source source) {
        PendingList list = listOf.get(source);
        if (list == null) {
            list = spareLists.isEmpty() ? new PendingList(source) : spareLists.remove(spareLists.size() - 1);
            list.source = source;
            listOf.put(source, list);
            lists.add(list);
        }
        return list;
    }
}
