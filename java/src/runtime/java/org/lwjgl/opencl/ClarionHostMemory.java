package org.lwjgl.opencl;

import java.nio.Buffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Tracked;
import org.lwjgl.clarion.Transfers;

/** Keeps the game's direct buffers reachable for as long as the driver may use their memory. */
final class ClarionHostMemory {
    private ClarionHostMemory() {
    }

    static void beforeTransfer(
            CLCommandQueue queue, int blocking, Buffer host, PointerBuffer waitList, PointerBuffer event) {
        // A queue that could not be created has no registry.
        if (blocking == CL10.CL_FALSE && event == null && host != null && queue.getCLEventRegistry() != null) {
            transfersOf(queue).expect(host, hasAny(waitList));
        }
    }

    /** Being passed here keeps the buffer of a blocking transfer reachable until now. */
    static int afterTransfer(
            int error, CLCommandQueue queue, int blocking, Buffer host, PointerBuffer waitList, PointerBuffer event) {
        if (blocking != CL10.CL_FALSE) {
            Transfers.look();
        } else if (error == CL10.CL_SUCCESS) {
            Tracked tracked = event == null ? null : queue.getCLEventRegistry().entryAt(event.get(event.position()));
            transfersOf(queue).add(host, hasAny(waitList), tracked);
        }
        return error;
    }

    /** Follows the making of a buffer or an image. A driver destroys one only after its sub-buffers. */
    static CLMem afterCreation(CLMem made, long flags, Buffer host) {
        if ((flags & CL10.CL_MEM_USE_HOST_PTR) == 0 || host == null || !made.isValid()) {
            return made;
        }
        long address = made.getPointerUnsafe();
        long context = made.getParent().getPointerUnsafe();
        long token = Slots.parkWithBuffer(host, address, context);
        long function = CLCapabilities.clSetMemObjectDestructorCallback;
        long trampoline = CallbackUtil.getMemObjectDestructorCallback();
        if (function == 0 || CL11.nclSetMemObjectDestructorCallback(address, trampoline, token, function) != 0) {
            Slots.parkWithContext(host, context);
            CallbackUtil.deleteGlobalRef(token);
        }
        return made;
    }

    private static boolean hasAny(PointerBuffer list) {
        return list != null && list.hasRemaining();
    }

    private static Transfers transfersOf(CLCommandQueue queue) {
        Transfers known = queue.getCLEventRegistry().transfers;
        return known != null ? known : firstTransfers(queue);
    }

    private static Transfers firstTransfers(CLCommandQueue queue) {
        CLObjectRegistry<CLEvent> events = queue.getCLEventRegistry();
        Transfers fresh = new Transfers(ClarionEvents.sourceOf(queue.getParent(), queue), events);
        synchronized (events) {
            if (events.transfers == null) {
                events.transfers = fresh;
            }
            return events.transfers;
        }
    }
}
