package org.lwjgl.clarion;

/** Gives what a handler throws to its thread's uncaught-exception handler. Each method returns {@link Wire#THREW}. */
final class Uncaught {
    private Uncaught() {
    }

    /** Throws it again if the stack is too full to report it. */
    static int report(Throwable thrown) {
        try {
            reportFor(Thread.currentThread(), thrown);
        } catch (StackOverflowError noRoom) {
            throw Uncaught.<RuntimeException>unchecked(thrown);
        } catch (Throwable ignored) {
            // The JVM, too, ignores what an uncaught-exception handler throws.
        }
        return Wire.THREW;
    }

    static int reportQuietly(Throwable thrown) {
        try {
            return report(thrown);
        } catch (Throwable unreported) {
            return Wire.THREW;
        }
    }

    static void reportFor(Thread thread, Throwable thrown) {
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        // A thread that has ended has none.
        (handler == null ? Thread.currentThread().getThreadGroup() : handler).uncaughtException(thread, thrown);
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
