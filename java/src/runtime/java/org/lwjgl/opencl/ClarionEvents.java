package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.lwjgl.BufferChecks;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Tokens;
import org.lwjgl.clarion.Wire;

/** Registers on events and queries them, for LWJGL's API and Clarion's alike. */
public final class ClarionEvents {
    /** How often each event is held by {@link #hold}. */
    private static final Map<CLEvent, Integer> HELD = new ConcurrentHashMap<>();

    private ClarionEvents() {
    }

    /** Returns the OpenCL error code. {@code role} is 0 for a stock handler, or {@link Wire#OWN}. */
    public static int register(CLEvent event, int awaited, Object handler, int role, int mailbox) {
        int tag = role | Labels.ofSite(handler);
        if (Labels.isTracing() && has(event.getCLCommandQueue(), CL10.CL_QUEUE_PROFILING_ENABLE)) {
            tag |= Wire.PROFILED;
        }
        long token = take();
        Slots.put(token, handler, event);
        return watch(token, tag, event, awaited, mailbox);
    }

    /** Returns a ticket, which is positive, or the OpenCL error code. */
    public static long track(CLEvent event, int mailbox) {
        long ticket = take();
        int error = watch(ticket, Wire.TICKET, event, CL10.CL_COMPLETE, mailbox);
        return error == CL10.CL_SUCCESS ? ticket : error;
    }

    /** Whether a live queue has this property. */
    public static boolean has(CLCommandQueue queue, int property) {
        if (queue == null || !queue.isValid()) {
            return false;
        }
        CLObjectRegistry<CLEvent> events = queue.getCLEventRegistry();
        if (events.queueProperties < 0) {
            events.queueProperties = queue.getInfoInt(CL10.CL_QUEUE_PROPERTIES);
        }
        return (events.queueProperties & property) != 0;
    }

    /** Whether the driver still has the event: the game holds it, or Clarion does for a handler or a future. */
    public static boolean isAlive(CLEvent event) {
        return event.isValid() || HELD.containsKey(event) || Native.isHeld(event.getPointerUnsafe());
    }

    /** Keeps a live event alive until {@link #letGo}, apart from LWJGL's count, which a queue's release empties. */
    public static void hold(CLEvent event) {
        Util.checkCLError(CL10.nclRetainEvent(event.getPointerUnsafe(), CLCapabilities.clRetainEvent));
        HELD.merge(event, 1, Integer::sum);
    }

    public static void letGo(CLEvent event) {
        HELD.compute(event, (same, count) -> count == 1 ? null : count - 1);
        CL10.nclReleaseEvent(event.getPointerUnsafe(), CLCapabilities.clReleaseEvent);
    }

    /** The execution status, or the error of asking for it. */
    public static int status(CLEvent event) {
        ByteBuffer value = APIUtil.getBufferByte(Integer.BYTES);
        int error = CL10.nclGetEventInfo(event.getPointerUnsafe(), CL10.CL_EVENT_COMMAND_EXECUTION_STATUS,
                Integer.BYTES, MemoryUtil.getAddress(value), 0, CLCapabilities.clGetEventInfo);
        return error == CL10.CL_SUCCESS ? value.getInt(0) : error;
    }

    /** Fills in the queued, submitted, start and end times. Returns the OpenCL error code. */
    public static int times(CLEvent event, long[] times) {
        ByteBuffer value = APIUtil.getBufferByte(Long.BYTES);
        int error = CL10.CL_SUCCESS;
        for (int index = 0; index < times.length && error == CL10.CL_SUCCESS; index++) {
            error = CL10.nclGetEventProfilingInfo(event.getPointerUnsafe(), CL10.CL_PROFILING_COMMAND_QUEUED + index,
                    Long.BYTES, MemoryUtil.getAddress(value), 0, CLCapabilities.clGetEventProfilingInfo);
            times[index] = value.getLong(0);
        }
        return error;
    }

    /**
     * Lets the game look up the event of a command that LWJGL forgets. A game that never does has only the raw handle,
     * which on stock outlives the queue, so until then the event is not among those released with the queue.
     */
    static int announce(int error, CLCommandQueue queue, PointerBuffer event) {
        if (error == CL10.CL_SUCCESS && event != null) {
            queue.getCLEventRegistry().announce(event.get(event.position()), address -> new CLEvent(address, queue));
        }
        return error;
    }

    private static long take() {
        BufferChecks.checkFunctionAddress(CLCapabilities.clSetEventCallback);
        return Tokens.take();
    }

    private static int watch(long token, int tag, CLEvent event, int awaited, int mailbox) {
        long context = event.getParent().getPointerUnsafe();
        CLCommandQueue queue = event.getCLCommandQueue();
        long lastOf = queue != null && queue.getCLEventRegistry().isNewest(event) ? queue.getPointerUnsafe() : 0;
        return Native.watchEvent(token, tag, event.getPointerUnsafe(), context, lastOf, awaited, mailbox);
    }
}
