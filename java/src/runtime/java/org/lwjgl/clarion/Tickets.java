package org.lwjgl.clarion;

import java.util.Arrays;

/** Waits with no handler, by number: a generation above a place in this table. All is guarded by the lock. */
public final class Tickets {
    public static final int STALE = 2;

    private static final int FIRST_CAPACITY = 64;

    /** A ticket's handler is the mailbox that issued it. */
    private static Wait[] waits = new Wait[FIRST_CAPACITY];
    private static int[] generations = new int[FIRST_CAPACITY];
    /** All places, those in use first; and where each place stands among them. */
    private static int[] places = new int[FIRST_CAPACITY];
    private static int[] ranks = new int[FIRST_CAPACITY];
    private static int inUse;
    private static int made;

    private Tickets() {
    }

    /** Returns a ticket, which is positive, or the OpenCL error code. */
    public static long issue(Inbox inbox, Tracked event, Source source) {
        if (source.queue == 0 || source.hidesFailure) {
            return issueWitnessed(inbox, event, source);
        }
        BriefLock.lock();
        try {
            return event.isGone() ? Wait.INVALID_EVENT : enter(Wait.obtain(event, source, inbox, false));
        } finally {
            BriefLock.unlock();
        }
    }

    public static int status(long ticket) {
        int status = statusOf(ticket);
        if (status <= 0) {
            Transfers.look();
        }
        return status;
    }

    private static int statusOf(long ticket) {
        Wait copy;
        BriefLock.lock();
        try {
            Wait wait = find(ticket);
            if (wait == null || wait.isHeard() || wait.source.queue == 0) {
                return wait == null ? STALE : Math.min(wait.status, Wire.PENDING);
            }
            // Another thread may forget the ticket while this one asks.
            copy = Wait.obtain(wait.event, wait.source, null, false);
        } finally {
            BriefLock.unlock();
        }
        return ask(ticket, copy);
    }

    public static void forget(long ticket) {
        BriefLock.lock();
        Wait wait = find(ticket);
        if (wait != null) {
            free((int) ticket);
        }
        Wait.retireAndUnlock(wait);
    }

    static void forgetAll(Inbox inbox) {
        BriefLock.lock();
        long[] tickets;
        try {
            tickets = Arrays.stream(places, 0, inUse)
                    .filter(place -> waits[place].handler == inbox)
                    .mapToLong(place -> (long) generations[place] << 32 | place).toArray();
        } finally {
            BriefLock.unlock();
        }
        Arrays.stream(tickets).forEach(Tickets::forget);
    }

    private static long issueWitnessed(Inbox inbox, Tracked event, Source source) {
        Wait wait = Wait.obtainForWitness(event, source, inbox, false);
        if (wait == null) {
            return Wait.INVALID_EVENT;
        }
        long result = Wait.INVALID_EVENT;
        try {
            result = wait.callWitness(0, 0);
        } finally {
            Wait.lockAsWitnessed();
            try {
                result = result == 0 ? enter(wait) : result;
            } finally {
                Wait.retireAndUnlock(result < 0 ? wait : null);
            }
        }
        return result;
    }

    private static long enter(Wait wait) {
        int place = freePlace();
        waits[place] = wait;
        return (long) generations[place] << 32 | place;
    }

    private static int ask(long ticket, Wait copy) {
        Source source = copy.source;
        int answer = Native.askStatus(source.contextSerial, copy.event.address);
        int status = STALE;
        int attempt = 0;
        BriefLock.lock();
        Wait wait = find(ticket);
        if (wait != null) {
            wait.status = answer == 0 && source.hidesFailure ? wait.status : answer;
            status = wait.isHeard() ? wait.status : Wire.PENDING;
            attempt = wait.nextFlush(answer);
        }
        Wait.retireAndUnlock(copy);
        if (Wait.flush(source, attempt)) {
            BriefLock.lock();
            if (find(ticket) == wait) {
                wait.noteFlush(attempt);
            }
            BriefLock.unlock();
        }
        return status;
    }

    private static Wait find(long ticket) {
        int place = (int) ticket;
        return place >= 0 && place < made && generations[place] == (int) (ticket >>> 32) ? waits[place] : null;
    }

    private static int freePlace() {
        if (inUse == made) {
            if (made == waits.length) {
                Wait[] moreWaits = Arrays.copyOf(waits, 2 * made);
                generations = Arrays.copyOf(generations, 2 * made);
                places = Arrays.copyOf(places, 2 * made);
                ranks = Arrays.copyOf(ranks, 2 * made);
                waits = moreWaits;
            }
            places[made] = made;
            ranks[made] = made;
            generations[made++] = 1;
        }
        return places[inUse++];
    }

    private static void free(int place) {
        waits[place] = null;
        generations[place] = generations[place] == Integer.MAX_VALUE ? 1 : generations[place] + 1;
        int last = places[--inUse];
        places[ranks[place]] = last;
        ranks[last] = ranks[place];
        places[inUse] = place;
        ranks[place] = inUse;
    }
}
