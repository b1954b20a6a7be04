package dev.clarion.suite.rig;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** Counts the bytes that threads allocate on the Java heap. */
public final class Garbage {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int ROUNDS = 5;

    private Garbage() {}

    public static long of(Runnable work, Thread... threads) {
        long before = allocated(threads);
        work.run();
        return allocated(threads) - before;
    }

    /** The least of several rounds, since early ones grow tables and link call sites. */
    public static long inSteadyState(LongSupplier round) {
        return LongStream.generate(round).limit(ROUNDS).min().getAsLong();
    }

    private static long allocated(Thread[] threads) {
        long sum = 0;
        for (Thread thread : threads) sum += THREADS.getThreadAllocatedBytes(thread.getId());
        return sum;
    }
}
