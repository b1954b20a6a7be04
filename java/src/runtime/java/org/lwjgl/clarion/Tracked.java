package org.lwjgl.clarion;

import java.nio.LongBuffer;
import java.util.List;

/**
 * One of the binding's objects, with what must be known of it if it is an event. An event is its own first
 * {@link Wait}, so that the usual handler touches no other record.
 *
 * <p>A wait takes no reference to its event. If the game releases one that is still needed, Clarion takes that
 * reference over, and the event stays in its table until the last wait is retired.
 */
public final class Tracked extends Wait {
    private static final LongBuffer WAIT_CLOCK = Witnesses.longs(Native.waitClock());

    // Who has the reference that was the game's.
    private static final byte NOBODY = 0;
    private static final byte JAVA = 1;
    private static final byte RUST = 2;

    /** Null for a raw handle, whose entry is in no table and is reused: see {@link RawEvents}. */
    public final Object object;
    /** Rises with each command of a queue. */
    long order;
    long address;
    /** Where a raw handle's record is, and how often it has been marked. */
    final LongBuffer records;
    final int place;
    long marks;
    /** Clarion has retained this raw handle, since the game may release it unseen. */
    boolean isForeign;

    // Guarded by the lock.
    /** The game has no reference left. */
    public boolean isReleased;
    /** A running stock handler keeps it alive all the same. Set by the thread that is about to add a wait. */
    public boolean isLent;
    /** How many waits need the event. */
    int needs;
    /** Whether it is one of those itself. */
    boolean isWaiting;
    /** Whether one is a transfer, which is to make no difference to the game. */
    boolean hasTransfer;
    /** A handler has been given the event. */
    boolean wasDelivered;
    private byte owner;
    /** The slot that has the reference, if Rust does. */
    private long hold;
    private final Table table;

    public Tracked(Object object, long address, long order, Table table) {
        this.object = object;
        this.address = address;
        this.order = order;
        this.table = table;
        event = this;
        records = null;
        place = 0;
    }

    /** Whether the game has released a raw handle is known only to Rust. */
    Tracked(LongBuffer records, int place) {
        object = null;
        table = null;
        event = this;
        isReleased = true;
        isLent = true;
        this.records = records;
        this.place = place;
    }

    /** The order of a command that has just been enqueued after the one with this order. */
    public static long orderAfter(long previous) {
        return Math.max(previous + 1, waitClockNow() << Wire.COMMAND_BITS);
    }

    static long waitClockNow() {
        return WAIT_CLOCK.get(0);
    }

    /** Comes once the game has released a queue's events with it. A context's end must find its references in Rust. */
    public static void passAllToRust(Table events, long context) {
        List<Tracked> all;
        BriefLock.lock();
        try {
            events.isClosed = true;
            all = events.all();
        } finally {
            BriefLock.unlock();
        }
        for (Tracked event : all) {
            event.passToRustIfDue(context);
        }
    }

    /** Under the lock: the game is giving up its last reference. Returns true if that has been taken over. */
    public boolean release(boolean mayTakeOver) {
        isReleased = true;
        if (needs == 0) {
            table.remove(this);
            return false;
        } else if (!mayTakeOver || owner != NOBODY) {
            return false;
        }
        owner = JAVA;
        return true;
    }

    /** Follows a {@link #release} that took the reference over. */
    public void passToRustIfDue(long context) {
        if (table.isClosed) {
            passToRust(context);
        }
    }

    /** Whether it is kept alive for a handler, a ticket or a future. */
    public boolean isKept() {
        return needs > (hasTransfer ? 1 : 0);
    }

    /** Whether it is kept alive for a handler or a future's stage that has begun. */
    public boolean isInHandler() {
        return isKept() && wasDelivered;
    }

    /** Under the lock: another thread has released it since the caller looked, so it takes no wait. */
    boolean isGone() {
        return isReleased && needs == 0 && !isLent;
    }

    /** No less than what the wait clock read when the command had been enqueued. */
    long waitClock() {
        return order >>> Wire.COMMAND_BITS;
    }

    /** Under the lock. An event that is only lent is in no table yet. */
    void addNeed() {
        if (needs++ > 0 || !isReleased) {
            return;
        } else if (table == null) {
            RawEvents.mark(this);
        } else if (table.find(address) == null) {
            table.put(this);
        }
    }

    /** Under the lock. */
    Leftovers dropNeed(Leftovers leftovers) {
        if (--needs > 0 || !isReleased && owner == NOBODY) {
            return leftovers;
        }
        return table == null ? Leftovers.addPlace(leftovers, place) : letGo(leftovers);
    }

    private Leftovers letGo(Leftovers leftovers) {
        byte lastOwner = owner;
        owner = NOBODY;
        if (isReleased) {
            table.remove(this);
        }
        return lastOwner == JAVA ? Leftovers.addEvent(leftovers, address)
                : lastOwner == RUST ? Leftovers.addToken(leftovers, hold) : leftovers;
    }

    private void passToRust(long context) {
        BriefLock.lock();
        boolean isDue = owner == JAVA;
        owner = isDue ? RUST : owner;
        needs += isDue ? 1 : 0;
        BriefLock.unlock();
        if (!isDue) {
            return;
        }
        long token = Tokens.take();
        Slots.put(token, null, object);
        Native.adopt(token, address, context);
        Leftovers leftovers;
        BriefLock.lock();
        try {
            hold = token;
            leftovers = dropNeed(null);
        } finally {
            BriefLock.unlock();
        }
        Leftovers.settle(leftovers);
    }
}
