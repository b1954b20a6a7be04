package dev.clarion.driver;

/** Calls that are counted while {@link Setting#COUNTS_CALLS} is on. In the order of {@code calls.rs}. */
public enum Call {
    EVENT_CALLBACK_SET,
    /** A query of an event's execution status. */
    STATUS_QUERY,
    /** The same from inside an event callback, where Rusticl would hang. */
    STATUS_QUERY_IN_CALLBACK,
    /** The same for a pending command, on a thread that has made a queue, which Rusticl would hold up. */
    PENDING_QUERY_ON_MAKERS_THREAD,
    FLUSH,
    FINISH,
    /** A marker or a barrier. */
    MARKER;

    public long count() {
        return Natives.calls(ordinal());
    }
}
