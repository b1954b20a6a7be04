package org.lwjgl.opencl;

import java.nio.Buffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.HostMemory;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;

/** Keeps the game's direct buffers reachable for as long as the driver may use their memory. */
final class ClarionHostMemory {
    /** Always null, which no compiler can know. Java 8 has no fence for reachability. */
    private static volatile Object[] sink;

    private ClarionHostMemory() {
    }

    static void beforeTransfer(CLCommandQueue queue, int blocking, Buffer host, PointerBuffer event) {
        if (blocking == CL10.CL_FALSE && host != null && queue.isValid()) {
            memoryOf(queue).expect(host, event != null);
        }
    }

    static int afterTransfer(int error, CLCommandQueue queue, int blocking, Buffer host, PointerBuffer event) {
        if (blocking == CL10.CL_FALSE && error == CL10.CL_SUCCESS) {
            memoryOf(queue).add(host, event == null ? 0 : event.get(event.position()));
        } else if (sink != null) {
            sink[0] = host;
        }
        return error;
    }

    /** Comes before the game's last release of the queue. */
    static void beforeRelease(CLCommandQueue queue) {
        HostMemory memory = queue.getCLEventRegistry().hostMemory;
        if (memory != null) {
            queue.getCLEventRegistry().hostMemory = null;
            memory.release();
        }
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
            Native.cancel(token);
        }
        return made;
    }

    private static HostMemory memoryOf(CLCommandQueue queue) {
        HostMemory known = queue.getCLEventRegistry().hostMemory;
        return known != null ? known : firstMemoryOf(queue);
    }

    private static HostMemory firstMemoryOf(CLCommandQueue queue) {
        CLObjectRegistry<CLEvent> events = queue.getCLEventRegistry();
        CLContext context = queue.getParent();
        synchronized (events) {
            if (events.hostMemory == null) {
                events.hostMemory = new HostMemory(queue.getPointerUnsafe(), context.getPointerUnsafe(),
                        context.getCLEventRegistry().watchedAtFirst);
            }
            return events.hostMemory;
        }
    }
}
