package dev.clarion;

/** The points in a callback's life that a {@link Hook} hears of. A native hook is given the ordinal. */
public enum Phase {
    /** The handler is about to be given to the driver. */
    REGISTER,
    /** The handler is about to run, on this thread. */
    ENTER,
    /** The handler has returned or thrown. */
    EXIT,
    /** Clarion lets go of the handler, whether or not it ran. */
    FREE
}
