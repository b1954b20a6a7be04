package dev.clarion;

import org.lwjgl.clarion.Native;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.ClarionEvents;

/**
 * An event's status and its four times, as one immutable value. Times are nanoseconds on the device's clock. Where
 * there are none, asking for one throws an {@link IllegalStateException} that says why.
 */
public final class EventTimes {
    private final int status;
    private final long[] times = new long[4];
    private final String whyNoTimes;

    /** {@code isProfiled} is null if the queue has been released. */
    EventTimes(int contextSerial, long event, boolean isOfCommand, Boolean isProfiled) {
        status = Native.askStatus(contextSerial, event);
        whyNoTimes = isOfCommand ? readTimes(contextSerial, event, isProfiled)
                : "it is a user event, or otherwise no command of a queue";
    }

    /**
     * Reads an event of LWJGL 2 as it is now. For LWJGL 3 there is {@link Handles#times}.
     *
     * @param event an event that is not released, or that a running handler was given
     * @return its status and times
     * @throws IllegalArgumentException if the event is gone
     */
    public static EventTimes of(CLEvent event) {
        Halves.requireAlive(event);
        CLCommandQueue queue = event.getCLCommandQueue();
        return new EventTimes(ClarionEvents.contextSerial(event), ClarionEvents.address(event), queue != null,
                queue != null && queue.isValid() ? (Boolean) Queues.isProfilingEnabled(queue) : null);
    }

    /**
     * {@return {@code CL_QUEUED}, {@code CL_SUBMITTED}, {@code CL_RUNNING}, {@code CL_COMPLETE} or a negative error}
     */
    public int status() {
        return status;
    }

    /** {@return whether there are times: the command is complete, and its queue has profiling} */
    public boolean hasTimes() {
        return whyNoTimes == null;
    }

    /** {@return when the game enqueued the command} */
    public long queued() {
        return time(0);
    }

    /** {@return when the driver gave it to the device} */
    public long submitted() {
        return time(1);
    }

    /** {@return when it started} */
    public long started() {
        return time(2);
    }

    /** {@return when it ended} */
    public long ended() {
        return time(3);
    }

    @Override
    public String toString() {
        String ran = hasTimes()
                ? "waited " + (started() - queued()) + " ns, ran " + (ended() - started()) + " ns" : whyNoTimes;
        return "status " + status + ": " + ran;
    }

    private long time(int index) {
        if (!hasTimes()) {
            throw new IllegalStateException("The event has no times: " + whyNoTimes);
        }
        return times[index];
    }

    /** Returns null, or why there are none. */
    private String readTimes(int contextSerial, long event, Boolean isProfiled) {
        String noProfiling = "its queue has no profiling; create the queue with CL_QUEUE_PROFILING_ENABLE";
        if (Boolean.FALSE.equals(isProfiled)) {
            return noProfiling;
        } else if (status != CL10.CL_COMPLETE) {
            return status < 0
                    ? "its command failed with " + Native.errorName(status) : "its command is not complete yet";
        }
        int error = Native.eventTimes(contextSerial, event, times);
        if (error == CL10.CL_PROFILING_INFO_NOT_AVAILABLE && isProfiled == null) {
            return noProfiling;
        }
        return error == CL10.CL_SUCCESS ? null : "the driver answers " + Native.errorName(error);
    }
}
