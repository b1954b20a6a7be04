package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import org.lwjgl.BufferChecks;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Dispatch;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Tokens;
import org.lwjgl.clarion.Wire;

/** Registers on events and queries them, for LWJGL's API and Clarion's alike. */
public final class ClarionEvents {
    private ClarionEvents() {
    }

    /** Returns the OpenCL error code. {@code role} is 0 for a stock handler, or {@link Wire#OWN}. */
    public static int register(CLEvent event, int awaited, Object handler, int role, int mailbox) {
        if (ClarionAnswers.isGone(event)) {
            return CL10.CL_INVALID_EVENT;
        }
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
        if (ClarionAnswers.isGone(event)) {
            return CL10.CL_INVALID_EVENT;
        }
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

    /** Whether the event can be queried: the game holds it, or Clarion does for a handler or a future. */
    public static boolean isAlive(CLEvent event) {
        return event.isValid() || Slots.isFiredFor(event);
    }

    /**
     * Keeps a live event alive, apart from LWJGL's count, which a queue's release empties. Returns a token for
     * {@link #letGo}; 0 if there is nothing to keep.
     */
    public static long hold(CLEvent event) {
        if (ClarionAnswers.isGone(event)) {
            return 0;
        }
        long token = Tokens.take();
        Slots.put(token, null, event);
        Util.checkCLError(Native.hold(token, event.getPointerUnsafe(), event.getParent().getPointerUnsafe()));
        return token;
    }

    public static void letGo(long token) {
        if (token != 0) {
            Slots.put(token, null, null);
            Native.letGo(token);
        }
    }

    /** The execution status, or the error of asking for it. */
    public static int status(CLEvent event) {
        ByteBuffer value = APIUtil.getBufferByte(Integer.BYTES);
        int error =
                ClarionAnswers.ask(event, Wire.ASK_EVENT, CL10.CL_EVENT_COMMAND_EXECUTION_STATUS, Integer.BYTES, value);
        return error == CL10.CL_SUCCESS ? value.getInt(0) : error;
    }

    /** Fills in the queued, submitted, start and end times. Returns the OpenCL error code. */
    public static int times(CLEvent event, long[] times) {
        ByteBuffer value = APIUtil.getBufferByte(Long.BYTES);
        int error = CL10.CL_SUCCESS;
        for (int index = 0; index < times.length && error == CL10.CL_SUCCESS; index++) {
            int name = CL10.CL_PROFILING_COMMAND_QUEUED + index;
            error = ClarionAnswers.ask(event, Wire.ASK_PROFILING, name, Long.BYTES, value);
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
            queue.getCLEventRegistry().announce(event.get(event.position()), queue);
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
        boolean isNewest = queue != null && queue.getCLEventRegistry().isNewest(event);
        long queueAddress = queue == null ? 0 : queue.getPointerUnsafe();
        return Dispatch.watchEvent(
                token, tag, event.getPointerUnsafe(), context, queueAddress, isNewest, awaited, mailbox);
    }
}
