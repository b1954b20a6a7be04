package dev.clarion;

/** A {@link Hook} written in Java. It is called on any thread, also on several at once. */
@FunctionalInterface
public interface HookListener {
    /**
     * Hears of one point in a callback's life. What it throws goes to the thread's uncaught-exception handler.
     *
     * @param phase which point
     * @param kind the kind of callback
     * @param object the address of the event, program, buffer or context; 0 if there is none, or none yet
     * @param status on enter and exit, an event's status or a failed build's error; else 0
     * @param thread Clarion's number for this thread, as in the timeline
     * @param nanos the time, on the scale of {@link System#nanoTime}
     * @param correlation the same for all points of one registration
     */
    void hear(Phase phase, Kind kind, long object, int status, long thread, long nanos, long correlation);
}
