package org.lwjgl.clarion;

import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * The waits of one mailbox for one source. For an in-order queue they are in the order of their commands, so only the
 * first needs asking after. Otherwise they are in the order of their registration, and any can be taken out.
 */
final class PendingList {
    Source source;
    /** The greatest order of any wait that has been added, also of those that are in a drain's hands. */
    long lastOrder;

    /** For a list without order: the number of the latest wait whose command is known to have been flushed. */
    long flushedUpTo;

    /** Its {@code previous} is the last. A reference stored here, in an old object, would cost G1 a fence each time. */
    private Wait head;
    /** Those that were registered after a later command's. Null until there is one. */
    private PriorityQueue<Wait> latecomers;

    PendingList(Source source) {
        this.source = source;
    }

    boolean isEmpty() {
        return peek() == null;
    }

    void add(Wait wait) {
        if (!source.isInOrder) {
            wait.previous = head == null ? null : head.previous;
            wait.list = this;
        } else if (head != null && source.queue != 0 && compare(wait, head.previous) < 0) {
            if (latecomers == null) {
                latecomers = new PriorityQueue<>(PendingList::compare);
            }
            latecomers.add(wait);
            return;
        }
        append(wait);
    }

    /** For a wait that belongs behind all others of an in-order queue. */
    void append(Wait wait) {
        if (head == null) {
            head = wait;
        } else {
            head.previous.next = wait;
        }
        head.previous = wait;
    }

    /**
     * Takes out the first waits, as a chain that starts with what {@link #peek} gave. It stops before one whose number
     * is above {@code latest}. Fills in their events' addresses, and returns their count.
     */
    int cut(int most, long latest, long[] addresses) {
        boolean isChained = source.isInOrder && (latecomers == null || latecomers.isEmpty());
        int count = 0;
        Wait last = null;
        for (Wait wait = peek(); wait != null && count < most && wait.number <= latest;) {
            addresses[count++] = wait.event.address;
            if (!isChained) {
                poll();
                if (last != null) {
                    last.next = wait;
                }
            }
            last = wait;
            wait = isChained ? wait.next : peek();
        }
        if (isChained && last != null) {
            dropUpTo(last);
        }
        return count;
    }

    /** Undoes {@link #cut}, for the chain or its end. */
    void putBack(Wait first) {
        Wait last = null;
        for (Wait wait = first; wait != null; last = wait, wait = wait.next) {
            if (!source.isInOrder) {
                wait.previous = last;
                wait.list = this;
            }
        }
        last.next = head;
        first.previous = head == null ? last : head.previous;
        if (head != null) {
            head.previous = source.isInOrder ? null : last;
        }
        head = first;
    }

    /** Without order, a later command may be waiting for a flush while the first waits for something else. */
    boolean hasUnflushed() {
        return !source.isInOrder && head != null && head.previous.number > flushedUpTo;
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
        if (wait == head) {
            dropUpTo(wait);
        } else {
            wait.previous.next = wait.next;
            (wait.next == null ? head : wait.next).previous = wait.previous;
            wait.next = null;
            wait.previous = null;
        }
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

    private void dropUpTo(Wait last) {
        Wait rest = last.next;
        if (rest != null) {
            rest.previous = head.previous;
        }
        head.previous = null;
        head = rest;
        last.next = null;
    }

    private static int compare(Wait one, Wait other) {
        int byCommand = Long.compare(one.event.order, other.event.order);
        return byCommand != 0 ? byCommand : Long.compare(one.number, other.number);
    }
}
