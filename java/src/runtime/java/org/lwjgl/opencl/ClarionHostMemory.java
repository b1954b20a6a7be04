package org.lwjgl.opencl;

import java.nio.Buffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Tokens;
import org.lwjgl.clarion.Tracked;
import org.lwjgl.clarion.Transfers;
import org.lwjgl.clarion.Wire;

/** Keeps the game's direct buffers reachable for as long as the driver may use their memory. */
final class ClarionHostMemory {
    private ClarionHostMemory() {
    }

    /** Follows every read and write. Being passed here keeps the buffer of a blocking one reachable until now. */
    static int afterTransfer(int error, CLCommandQueue queue, int blocking, Buffer host, PointerBuffer event) {
        if (blocking != CL10.CL_FALSE) {
            Transfers.look();
        } else if (error == CL10.CL_SUCCESS) {
            CLObjectRegistry<CLEvent> events = queue.getCLEventRegistry();
            Tracked tracked = event == null ? null : events.entryAt(event.get(event.position()));
            (events.transfers != null ? events.transfers : firstTransfers(queue)).add(host, tracked);
        }
        return error;
    }

    /** Follows the making of a buffer or an image. A driver destroys one only after its sub-buffers. */
    static CLMem afterCreation(CLMem made, long flags, Buffer host) {
        if ((flags & CL10.CL_MEM_USE_HOST_PTR) == 0 || host == null || !made.isValid()) {
            return made;
        }
        long token = Tokens.take();
        Slots.put(token, null, host);
        long address = made.getPointerUnsafe();
        Native.arm(token, Wire.BUFFER_DESTRUCTOR | Wire.PARKED, address, made.getParent().getPointerUnsafe(), false);
        // If the driver cannot tell, the slot lasts until the context ends.
        long function = CLCapabilities.clSetMemObjectDestructorCallback;
        if (function != 0) {
            CL11.nclSetMemObjectDestructorCallback(
                    address, CallbackUtil.getMemObjectDestructorCallback(), token, function);
        }
        return made;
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
