package dev.clarion.suite.rig;

import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waits for conditions. The limit only turns a hang into a failure; a passing test never reaches it. */
public final class Await {
    public static final long LIMIT_SECONDS = Long.getLong("suite.limitSeconds", 30);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        assertTrue(poll(condition), "still waiting for " + what);
    }

    /** Waits until the figure reaches the expected one, and fails if it went past. */
    public static void count(long expected, LongSupplier figure) {
        poll(() -> figure.getAsLong() >= expected);
        assertEquals(expected, figure.getAsLong());
    }

    public static void latch(CountDownLatch latch) {
        until("a latch", () -> latch.getCount() == 0);
    }

    /** Uses up at least that much time, for a handler that has to be slow. */
    public static void elapsed(long nanos) {
        long start = System.nanoTime();
        until("time to pass", () -> System.nanoTime() - start > nanos);
    }

    /** Lets more time pass than any timer of Clarion's could wait for, to show that nothing happens. */
    public static void longerThanAnyTimer() {
        elapsed(TimeUnit.SECONDS.toNanos(2));
    }

    public static <T> T result(Future<T> future) throws Exception {
        return future.get(LIMIT_SECONDS, TimeUnit.SECONDS);
    }

    public static <T extends Throwable> T failure(Class<T> expected, Future<?> future) {
        return assertInstanceOf(expected, assertThrows(ExecutionException.class, () -> result(future)).getCause());
    }

    /** Drains until that many handlers have run. */
    public static void drained(int expected, Mailbox mailbox) {
        long[] ran = {0};
        count(expected, () -> ran[0] += mailbox.drain());
    }

    static boolean poll(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) return false;
            LockSupport.parkNanos(200_000);
        }
        return true;
    }
}
