package dev.clarion.driver;

/**
 * Native threads that fire callbacks. Each action starts the work and returns; {@link #await} waits for it.
 * Text is passed byte for byte, so the caller adds any terminator, and null is passed as NULL.
 */
public final class DriverThreads implements AutoCloseable {
    private static final int DEFAULT_STACK_BYTES = 2 << 20;

    private final long crew;

    private DriverThreads(int count, int stackBytes, boolean fresh) {
        crew = Natives.start(count, stackBytes, fresh);
    }

    /** No threads: each action runs on its caller. */
    public static DriverThreads inline() {
        return persistent(0);
    }

    /** Threads that live until {@link #close}. */
    public static DriverThreads persistent(int count) {
        return persistent(count, DEFAULT_STACK_BYTES);
    }

    public static DriverThreads persistent(int count, int stackBytes) {
        return new DriverThreads(count, stackBytes, false);
    }

    /** Threads that are made for each action, and end after it. */
    public static DriverThreads fresh(int count) {
        return fresh(count, DEFAULT_STACK_BYTES);
    }

    public static DriverThreads fresh(int count, int stackBytes) {
        return new DriverThreads(count, stackBytes, true);
    }

    /** Makes the driver join all its threads in {@code atexit}, as Intel's runtime does. */
    public static void joinAtExit() {
        Natives.joinAtExit();
    }

    /** Leaves an exit handler that prints "exit handlers ran". Not on Windows. */
    public static void sayAtExit() {
        Natives.sayAtExit();
    }

    /** Fails every pending command on the caller, also those behind an unset user event. */
    public static void cancelAll() {
        Natives.cancelAll();
    }

    /** Runs every pending command that is not behind an unset user event, and returns how many there are. */
    public int complete() {
        return finish(0);
    }

    /** As {@link #complete}, with a final status. Each thread takes one run of commands, in order. */
    public int finish(int status) {
        return Natives.complete(crew, status);
    }

    /** Runs what the {@code DEFER} settings put off, and returns how many items there are. */
    public int runDeferred() {
        return Natives.runDeferred(crew);
    }

    /** Has each thread call the context's error callback {@code times} times. */
    public void reportError(long context, byte[] message, int times) {
        Natives.reportError(crew, context, message, false, times);
    }

    /** Passes NULL as {@code user_data}, and the real value as {@code private_info}, as Oclgrind does. */
    public void reportErrorWithNullUserData(long context, byte[] message) {
        Natives.reportError(crew, context, message, true, 1);
    }

    /** Has each thread call the context's printf callback {@code times} times. */
    public void print(long context, byte[] text, int length, int times) {
        Natives.print(crew, context, text, length, times);
    }

    /**
     * Has each thread call an OpenGL debug callback {@code times} times. For KHR_debug and ARB_debug_output the
     * fields are source, type, id, severity and length; for AMD_debug_output, id, category, severity and length.
     */
    public void debugMessage(long function, long userParameter, int[] fields, byte[] message, int times) {
        Natives.debug(crew, function, userParameter, fields, message, times);
    }

    /** Detaches each thread from the JVM behind the binding's back, as another native library might. */
    public void detach() {
        Natives.detach(crew);
    }

    /** Waits until all actions have finished, and fresh threads have ended. */
    public void await() {
        Natives.awaitIdle(crew);
    }

    /** Waits until the threads have finished their work and ended. */
    @Override
    public void close() {
        Natives.join(crew);
    }
}
