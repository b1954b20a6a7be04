package org.lwjgl.clarion;

/** Registers on the events of a binding with raw handles. */
public final class RawEvents {
    private static final int INVALID_EVENT = -58;

    private RawEvents() {
    }

    /** Without a caller, the handler is a {@link Cancellable}. Returns 0, {@link Wire#CLOSED} or the error code. */
    public static int add(Inbox inbox, long event, Object handler, RawCaller caller, Runnable cleanUp) {
        check(event, "event");
        int tag = Inbox.prepare(handler, cleanUp);
        long token = Slots.take(handler, caller, cleanUp);
        Slots.setHandle(token, event);
        return accepted(event, inbox.added(Native.addWait(inbox.id, token, tag, event, 0, Wire.IS_RAW)));
    }

    /** Keeps an object reachable until the event has ended. Returns the OpenCL error code. */
    public static int keepAlive(long event, Object object) {
        check(event, "event");
        int id = Background.start().id;
        return accepted(event, Native.addWait(id, Slots.take(object, null), Wire.PARKED, event, 0, Wire.IS_RAW));
    }

    /** Returns a ticket, or with the mailbox 0 a hold. That is positive, and otherwise it is the OpenCL error code. */
    public static long hold(int mailbox, long event) {
        check(event, "event");
        long token = Slots.take(null, null);
        int error = accepted(event, Native.hold(mailbox, token, event, 0, Wire.IS_RAW));
        return error == 0 ? token : error;
    }

    /** Comes before the handle goes to the driver. */
    public static void check(long handle, String kind) {
        if (handle == 0) {
            throw new IllegalArgumentException("The " + kind + " is null");
        }
        Installation.current.requireOpenCl3();
    }

    private static int accepted(long event, int error) {
        if (error == INVALID_EVENT) {
            throw new IllegalArgumentException(
                    "The driver refuses the event 0x" + Long.toHexString(event) + ": " + Native.errorName(error));
        }
        return error;
    }
}
