package dev.clarion;

import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Wire;
import org.lwjgl.opencl.CL10;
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

    EventTimes(long event, int contextSerial) {
        status = Native.eventStatus(event, contextSerial);
        int description = Native.describeEvent(event, contextSerial);
        whyNoTimes = (description & Wire.IS_COMMAND) != 0 ? readTimes(event, contextSerial, description)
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
        return new EventTimes(ClarionEvents.address(event), ClarionEvents.contextSerial(event));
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
    private String readTimes(long event, int contextSerial, int description) {
        boolean hasQueue = (description & Wire.HAS_QUEUE) != 0;
        String noProfiling = "its queue has no profiling; create the queue with CL_QUEUE_PROFILING_ENABLE";
        if (hasQueue && (description & Wire.IS_PROFILED) == 0) {
            return noProfiling;
        } else if (status != CL10.CL_COMPLETE) {
            return status < 0
                    ? "its command failed with " + Native.errorName(status) : "its command is not complete yet";
        }
        int error = Native.eventTimes(event, contextSerial, times);
        if (error == CL10.CL_PROFILING_INFO_NOT_AVAILABLE && !hasQueue) {
            return noProfiling;
        }
        return error == CL10.CL_SUCCESS ? null : "the driver answers " + Native.errorName(error);
    }
}
