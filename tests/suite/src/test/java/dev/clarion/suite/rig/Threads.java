package dev.clarion.suite.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Java threads whose failures come back to the test. */
public final class Threads {
    private Threads() {}

    public static <T> Future<T> start(Callable<T> body) {
        FutureTask<T> task = new FutureTask<>(body);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    public static Future<?> start(Runnable body) {
        return start(() -> {
            body.run();
            return null;
        });
    }

    /** Starts the threads at one moment, gives each its index, and waits for all. */
    public static void race(int threads, IntConsumer body) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Future<?>> racers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int index = i;
            racers.add(start(() -> {
                start.await();
                body.accept(index);
                return null;
            }));
        }
        for (Future<?> racer : racers) Await.result(racer);
    }

    public static void blockForever() {
        while (true) LockSupport.park();
    }
}
