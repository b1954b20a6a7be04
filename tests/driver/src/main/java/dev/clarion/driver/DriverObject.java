package dev.clarion.driver;

/** The driver's kinds of object. Each holds a reference to its context, and a command's event to its queue. */
public enum DriverObject {
    CONTEXT,
    QUEUE,
    EVENT,
    BUFFER,
    PROGRAM;

    /** How many have been created and not yet destroyed. */
    public int alive() {
        return Natives.alive(ordinal());
    }

    /** How many OpenCL calls so far named a destroyed object, which on a real driver is a use after free. */
    public static long deadUses() {
        return Natives.deadUses();
    }
}
