package org.lwjgl.clarion;

import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * The waits of one mailbox for one source. For an in-order queue they are in the order of their commands, so only the
 * first needs asking after. Otherwise they are in the order of their registration, and any can be taken out.
 * Waits move as chains where they can, since each stored reference costs the collector's barrier.
 */
final class PendingList {
    Source source;

    private Wait head;
    private Wait tail;
    /** Those that were registered after a later command's. Null until there is one. */
    private PriorityQueue<Wait> latecomers;

    PendingList(Source source) {
        this.source = source;
    }

    boolean isEmpty() {
        return peek() == null;
    }

    void add(Wait wait) {
        if (tail == null) {
            head = wait;
        } else if (source.isInOrder && source.queue != 0 && wait.event.order < tail.event.order) {
            if (latecomers == null) {
                latecomers = new PriorityQueue<>(PendingList::compare);
            }
            latecomers.add(wait);
            return;
        } else {
            tail.next = wait;
        }
        if (!source.isInOrder) {
            wait.previous = tail;
            wait.list = this;
        }
        tail = wait;
    }

    /** Moves over as many of the first arrivals as belong behind this list's last. */
    void addRunOf(PendingList arrivals) {
        Wait last = tail;
        Wait wait = source.isInOrder && last != null ? arrivals.head : null;
        for (; wait != null && wait.source == source && wait.event.order >= last.event.order; wait = wait.next) {
            last = wait;
        }
        if (last != tail) {
            tail.next = arrivals.cutAfter(last);
            tail = last;
        }
    }

    /** Takes out the first waits, and returns the chain of them; null if there is none. */
    Wait pollChain(int most) {
        boolean isChained = source.isInOrder && (latecomers == null || latecomers.isEmpty());
        Wait first = isChained ? head : poll();
        if (first == null) {
            return null;
        }
        Wait last = first;
        for (int count = 1; count < most && (isChained ? last.next : (last.next = poll())) != null; count++) {
            last = last.next;
        }
        return isChained ? cutAfter(last) : first;
    }

    /** Undoes {@link #pollChain}, for the chain or its end. */
    void putBack(Wait first) {
        Wait last = null;
        for (Wait wait = first; wait != null; last = wait, wait = wait.next) {
            if (!source.isInOrder) {
                wait.previous = last;
                wait.list = this;
            }
        }
        last.next = head;
        if (head == null) {
            tail = last;
        } else if (!source.isInOrder) {
            head.previous = last;
        }
        head = first;
    }

    Wait peek() {
        Wait latecomer = latecomers == null ? null : latecomers.peek();
        return latecomer != null && (head == null || compare(latecomer, head) < 0) ? latecomer : head;
    }

    Wait poll() {
        Wait first = peek();
        if (first != head) {
            return latecomers.poll();
        } else if (first != null) {
            remove(first);
        }
        return first;
    }

    /** Any wait of a list without order; else only the head. */
    void remove(Wait wait) {
        Wait before = wait.previous;
        Wait after = wait.next;
        if (before == null) {
            head = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            tail = before;
        } else if (!source.isInOrder) {
            after.previous = before;
        }
        wait.next = null;
        wait.previous = null;
        wait.list = null;
    }

    /** In no particular order. */
    void forEach(Consumer<Wait> action) {
        for (Wait wait = head; wait != null; wait = wait.next) {
            action.accept(wait);
        }
        if (latecomers != null) {
            latecomers.forEach(action);
        }
    }

    private Wait cutAfter(Wait last) {
        Wait first = head;
        head = last.next;
        tail = head == null ? null : tail;
        last.next = null;
        return first;
    }

    private static int compare(Wait one, Wait other) {
        int byCommand = Long.compare(one.event.order, other.event.order);
        return byCommand != 0 ? byCommand : Long.compare(one.number, other.number);
    }
}
