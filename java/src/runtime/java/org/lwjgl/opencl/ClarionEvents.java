package org.lwjgl.opencl;

import org.lwjgl.BufferChecks;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Dispatch;
import org.lwjgl.clarion.Holds;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Source;
import org.lwjgl.clarion.Tickets;
import org.lwjgl.clarion.Tokens;
import org.lwjgl.clarion.Tracked;
import org.lwjgl.clarion.Wire;

/** Registers on events and queries them, for LWJGL's API and Clarion's alike. */
public final class ClarionEvents {
    private ClarionEvents() {
    }

    /** {@code clSetEventCallback}. */
    static int register(CLEvent event, int awaited, CLEventCallback handler) {
        BufferChecks.checkFunctionAddress(CLCapabilities.clSetEventCallback);
        CLContext context = event.getParent();
        CLCommandQueue queue = event.getCLCommandQueue();
        if (!takesHandlers(event) || ClarionAnswers.isGone(event)) {
            return CL10.CL_INVALID_EVENT;
        }
        Inbox route = context.getCLEventRegistry().route;
        if (route != null && awaited == CL10.CL_COMPLETE && event.isValid()) {
            int error = add(route, event, handler, true);
            if (error != Inbox.CLOSED) {
                return error;
            }
        }
        int tag = Labels.ofSite(handler);
        long token = Tokens.take();
        Slots.put(token, handler, event);
        return Dispatch.watchEvent(token, event.isValid() ? tag : tag | Wire.KEEPS_EVENT, event.getPointerUnsafe(),
                context.getPointerUnsafe(), queue == null ? 0 : queue.getPointerUnsafe(),
                queue != null && queue.getCLEventRegistry().isNewest(event), awaited);
    }

    /** Adds a handler to a mailbox. Returns what {@link Inbox#add} does. */
    public static int add(Inbox inbox, CLEvent event, Object handler, boolean isRouted) {
        Source source = sourceOf(event);
        return inbox.add(tracked(event), source, handler, isRouted);
    }

    /** Returns a ticket, which is positive, or the OpenCL error code. */
    public static long track(Inbox inbox, CLEvent event) {
        return Tickets.issue(inbox, tracked(event), sourceOf(event));
    }

    /** Sends a live context's stock handlers to a mailbox, or with null back to the driver. */
    public static void route(CLContext context, Inbox inbox) {
        CLObjectRegistry<CLEvent> registry = context.getCLEventRegistry();
        Inbox before = registry.route;
        registry.route = inbox;
        Native.route(inbox == null ? 0 : inbox.id, context.getPointerUnsafe());
        if (before != null && before != inbox) {
            before.handOver(CLObjectRegistry.serialOf(context), inbox);
        }
    }

    public static boolean isRoutedTo(CLContext context, Inbox inbox) {
        return context.isValid() && context.getCLEventRegistry().route == inbox;
    }

    public static void nameQueue(CLCommandQueue queue, String name) {
        Native.nameQueue(sourceOf(queue.getParent(), queue).queueSerial, name);
    }

    public static boolean isProfiled(CLCommandQueue queue) {
        return queue != null && queue.isValid() && sourceOf(queue.getParent(), queue).isProfiled;
    }

    public static boolean isOutOfOrder(CLCommandQueue queue) {
        return queue != null && queue.isValid() && !sourceOf(queue.getParent(), queue).isInOrder;
    }

    /** Whether the event can be queried: the game holds it, or Clarion does for a handler, a ticket or a future. */
    public static boolean isAlive(CLEvent event) {
        return event.isValid() || isKept(event, false);
    }

    /** A released event takes them only while a handler of its own is running. */
    public static boolean takesHandlers(CLEvent event) {
        return event.isValid() || isKept(event, true);
    }

    /** Keeps a live event alive, apart from LWJGL's count, until {@link Holds#letGo}. */
    public static Object hold(CLEvent event) {
        return Holds.take(tracked(event), sourceOf(event));
    }

    /** The execution status, or the error of asking for it. */
    static int status(CLEvent event) {
        return Native.askStatus(contextSerial(event), event.getPointerUnsafe());
    }

    public static int contextSerial(CLEvent event) {
        return CLObjectRegistry.serialOf(event.getParent());
    }

    public static long address(CLEvent event) {
        return event.getPointerUnsafe();
    }

    /**
     * Lets the game look up the event of a command that LWJGL forgets. A game that never does has only the raw handle,
     * which on stock outlives the queue, so until then the event is not among those released with the queue.
     */
    static int announce(int error, CLCommandQueue queue, PointerBuffer event) {
        if (error == CL10.CL_SUCCESS && event != null) {
            ClarionLives.addressIsTaken(event.get(event.position()));
            queue.getCLEventRegistry().announce(event.get(event.position()), queue);
        }
        return error;
    }

    private static boolean isKept(CLEvent event, boolean inHandler) {
        if (event.getPointerUnsafe() == 0) {
            return false;
        }
        Tracked tracked = event.getParentRegistry().tracked(event);
        return tracked != null && (inHandler ? tracked.isInHandler() : tracked.isKept()) || Slots.isInHandler(event);
    }

    private static Tracked tracked(CLEvent event) {
        Tracked tracked = event.getParentRegistry().tracked(event);
        return tracked != null && !tracked.isReleased ? tracked : released(event, tracked);
    }

    private static Tracked released(CLEvent event, Tracked known) {
        Tracked tracked =
                known != null ? known : new Tracked(event, event.getPointerUnsafe(), 0, event.getParentRegistry());
        if (known == null) {
            tracked.isReleased = true;
        }
        tracked.isLent = Slots.isInHandler(event);
        return tracked;
    }

    /** An event that the game has released may have lost its place in its queue, so a witness must report on it. */
    private static Source sourceOf(CLEvent event) {
        return sourceOf(event.getParent(), event.isValid() ? event.getCLCommandQueue() : null);
    }

    static Source sourceOf(CLContext context, CLCommandQueue queue) {
        Source known = (queue == null ? context.getCLEventRegistry() : queue.getCLEventRegistry()).source;
        return known != null ? known : describe(context, queue);
    }

    private static Source describe(CLContext context, CLCommandQueue queue) {
        CLObjectRegistry<CLEvent> registry = queue == null ? context.getCLEventRegistry() : queue.getCLEventRegistry();
        long address = queue != null && queue.isValid() ? queue.getPointerUnsafe() : 0;
        Source source = Source.of(context.getPointerUnsafe(), CLObjectRegistry.serialOf(context), address);
        // A mailbox has one list for each source, so a queue must never have two.
        synchronized (registry) {
            if (registry.source == null) {
                registry.source = source;
            }
            return registry.source;
        }
    }
}
