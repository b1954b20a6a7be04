package org.lwjgl.clarion;

import java.nio.LongBuffer;

/** One of the binding's objects, with what mailboxes must know of it if it is an event. */
public final class Tracked {
    /** The bits of an order that count commands between two ticks of the wait clock. */
    private static final int COMMAND_BITS = 20;
    private static final LongBuffer WAIT_CLOCK = Witnesses.longs(Native.waitClock());

    public final Object object;
    public final long address;
    /** Rises with each command of a queue. */
    public final long order;

    // Guarded by the mail lock.
    /** How many handlers and tickets need the event. They take no reference: the game's own serves. */
    int needs;
    /** The slot that has that reference, once the game has released the event; else 0. */
    long hold;

    public Tracked(Object object, long address, long order) {
        this.object = object;
        this.address = address;
        this.order = order;
    }

    /** The order of a command that has just been enqueued after the one with this order. */
    public static long orderAfter(long previous) {
        return Math.max(previous + 1, WAIT_CLOCK.get(0) << COMMAND_BITS);
    }

    /** No less than what the wait clock read when the command had been enqueued. */
    long waitClock() {
        return order >>> COMMAND_BITS;
    }

    /**
     * The game is releasing its last reference. Returns true if that has been taken over, since a mailbox needs the
     * event. The game's own call comes after its registrations, so a need cannot be missed here.
     */
    public boolean takeOver(long context) {
        if (needs == 0) {
            return false;
        }
        long token = Tokens.take();
        Slots.put(token, null, object);
        Native.adopt(token, address, context);
        MailLock.lock();
        boolean isNeeded = needs > 0;
        hold = isNeeded ? token : 0;
        MailLock.unlock();
        if (!isNeeded) {
            Slots.letGo(token);
        }
        return true;
    }
}
