package org.lwjgl.clarion;

import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * The waits of one mailbox for one source. For an in-order queue they are in the order of their commands, so only the
 * first needs asking after. Otherwise they are in the order of their registration, and any can be taken out.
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

    /** Undoes {@link #poll}. */
    void putBack(Wait wait) {
        wait.next = head;
        if (head == null) {
            tail = wait;
        } else if (!source.isInOrder) {
            head.previous = wait;
        }
        if (!source.isInOrder) {
            wait.list = this;
        }
        head = wait;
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

    private static int compare(Wait one, Wait other) {
        int byCommand = Long.compare(one.event.order, other.event.order);
        return byCommand != 0 ? byCommand : Long.compare(one.number, other.number);
    }
}
