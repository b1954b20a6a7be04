package org.lwjgl.opencl;

import org.lwjgl.BufferChecks;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Wire;

/**
 * Registers on LWJGL 2's events, for LWJGL's API and Clarion's alike. Only the object tells an event that was released
 * from a new one at its address.
 *
 * <p>Rust knows no event that another thread has just released, and none that native code has made. So after
 * {@link Wire#UNKNOWN} each registration looks at the object again.
 */
public final class ClarionEvents {
    private ClarionEvents() {
    }

    /** {@code clSetEventCallback}. */
    static int register(CLEvent event, int awaited, CLEventCallback handler) {
        BufferChecks.checkFunctionAddress(CLCapabilities.clSetEventCallback);
        int tag = Labels.ofSite(handler);
        for (int ifValid = Wire.IS_COUNTED;; ifValid = Wire.IS_RAW) {
            int access = access(event, ifValid);
            int error = Native.setEventCallback(
                    Slots.take(handler, event), tag, address(event), contextSerial(event), access, awaited);
            if (error != Wire.UNKNOWN) {
                return error;
            }
        }
    }

    /** Adds a handler to a mailbox. Returns 0, {@link Wire#CLOSED} or the OpenCL error code. */
    public static int add(Inbox inbox, CLEvent event, Object handler, Runnable cleanUp) {
        int tag = Inbox.prepare(handler, cleanUp);
        for (int ifValid = Wire.IS_COUNTED;; ifValid = Wire.IS_RAW) {
            int access = access(event, ifValid);
            long token = Slots.take(handler, event, cleanUp);
            int error = Native.addWait(inbox.id, token, tag, address(event), contextSerial(event), access);
            if (error != Wire.UNKNOWN) {
                return inbox.added(error);
            }
        }
    }

    /** The same for a task that waits for a queue. {@link Wire#UNKNOWN} says that the queue has been released. */
    public static int after(Inbox inbox, CLCommandQueue queue, Runnable task, Runnable cleanUp) {
        return queue.isValid() ? inbox.after(queue.getPointerUnsafe(), false, task, cleanUp) : Wire.UNKNOWN;
    }

    /** Returns a ticket, or with the mailbox 0 a hold. That is positive, and otherwise it is the OpenCL error code. */
    public static long hold(int mailbox, CLEvent event) {
        for (int ifValid = Wire.IS_COUNTED;; ifValid = Wire.IS_RAW) {
            int access = access(event, ifValid);
            long token = Slots.take(null, event);
            int error = Native.hold(mailbox, token, address(event), contextSerial(event), access);
            if (error != Wire.UNKNOWN) {
                return error == 0 ? token : error;
            }
        }
    }

    /** Whether the event can be queried: the game holds it, or Clarion does for a handler, a ticket or a future. */
    public static boolean isAlive(CLEvent event) {
        return event.isValid() || Native.isKept(event, address(event), contextSerial(event), false);
    }

    /** A released event takes them only while a handler of its own is running. */
    public static boolean takesHandlers(CLEvent event) {
        return access(event, Wire.IS_COUNTED) != Wire.IS_NOT_ALIVE;
    }

    public static int contextSerial(CLEvent event) {
        return CLObjectRegistry.serialOf(event.getParent());
    }

    public static long address(CLEvent event) {
        return event.getPointerUnsafe();
    }

    /** What {@link Native#describeQueue} says, or 0 if the queue has been released. */
    public static long describe(CLCommandQueue queue) {
        return queue.isValid() ? Native.describeQueue(queue.getPointerUnsafe()) : 0;
    }

    /**
     * Lets the game look up the event of a command that LWJGL forgets. A game that never does has only the raw handle,
     * which on stock outlives the queue, so until then the event is not among those released with the queue.
     */
    static int announce(int error, CLCommandQueue queue, PointerBuffer event) {
        if (error == CL10.CL_SUCCESS && event != null) {
            queue.getCLEventRegistry().announcer = queue;
            Native.announceEvent(event.get(event.position()));
        }
        return error;
    }

    private static int access(CLEvent event, int ifValid) {
        if (event.isValid()) {
            return ifValid;
        }
        return Native.isKept(event, address(event), contextSerial(event), true) ? Wire.IS_LENT : Wire.IS_NOT_ALIVE;
    }
}
