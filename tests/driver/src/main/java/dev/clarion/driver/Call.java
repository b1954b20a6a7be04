package dev.clarion.driver;

/** Calls that are counted while {@link Setting#COUNTS_CALLS} is on. In the order of {@code calls.rs}. */
public enum Call {
    EVENT_CALLBACK_SET,
    /** A query of an event's execution status. */
    STATUS_QUERY,
    /** The same from inside an event callback, where Rusticl would hang. */
    STATUS_QUERY_IN_CALLBACK;

    public long count() {
        return Natives.calls(ordinal());
    }
}
