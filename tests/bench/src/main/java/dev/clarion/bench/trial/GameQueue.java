package dev.clarion.bench.trial;

import java.util.stream.IntStream;
import org.jctools.queues.MpscArrayQueue;

/**
 * The fastest way for a game to bring callbacks to its own thread without a mailbox: a lock-free queue that never
 * fills, of jobs that exist already. It takes several producers, since drivers fire from a pool.
 */
final class GameQueue {
    private static final MpscArrayQueue<Runnable> QUEUE = new MpscArrayQueue<>(Workload.BATCH);
    private static final Runnable[] JOBS = IntStream.range(0, Workload.BATCH)
            .<Runnable>mapToObj(index -> () -> Workload.handled(index, true))
            .toArray(Runnable[]::new);

    private GameQueue() {}

    static void offer(int index) {
        QUEUE.offer(JOBS[index]);
    }

    static void drain() {
        QUEUE.drain(Runnable::run);
    }
}
