package dev.clarion;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.lwjgl.clarion.Wire;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.ClarionBuild;
import org.lwjgl.opencl.ClarionEvents;

/**
 * Futures for OpenCL work. Each is completed on the executor that it is given, which may be a {@link Mailbox}. If that
 * has closed or refuses, the future is completed all the same, on the thread that has the news.
 *
 * <p>An event that the game has released can still be queried in the stages that run as its future completes, and no
 * later. Cancelling a future does not stop the work.
 */
public final class Futures {
    private static final Executor BUILDERS = builders();

    private Futures() {
    }

    /**
     * Waits for an event. As with any callback, the event's queue must be flushed.
     *
     * @param event the event, which the caller may release straight away
     * @param executor where the future is completed
     * @return a future of the same event; it fails with an {@link OpenCLFailure}
     * @throws IllegalArgumentException if the event was released
     */
    public static CompletableFuture<CLEvent> of(CLEvent event, Executor executor) {
        Halves.requireAlive(event);
        CompletableFuture<CLEvent> future = new CompletableFuture<>();
        if (executor instanceof Mailbox) {
            // This completes inside the handler, for which the event is kept anyway.
            watch(event, executor, (ended, status) -> complete(future, ended, failure(status)));
        } else {
            completeAfter(Collections.singletonList(event), executor, future, event);
        }
        return future;
    }

    /**
     * Waits until all of some events have ended, even if one fails: the others may still be using memory.
     *
     * @param events the events, which the caller may release straight away
     * @param executor where the future is completed
     * @return a future of the events in their order; it fails with the first {@link OpenCLFailure} that was heard of
     * @throws IllegalArgumentException if an event was released
     */
    public static CompletableFuture<List<CLEvent>> allOf(Collection<CLEvent> events, Executor executor) {
        List<CLEvent> all = Collections.unmodifiableList(new ArrayList<>(events));
        all.forEach(Halves::requireAlive);
        CompletableFuture<List<CLEvent>> future = new CompletableFuture<>();
        completeAfter(all, executor, future, all);
        return future;
    }

    /**
     * Builds a program for all of its devices on a background thread, and returns at once. Drivers build on the thread
     * that asks, with or without a callback.
     *
     * @param program the program; releasing it or its context meanwhile is safe, and fails the future
     * @param options the compiler's options; null for none
     * @param executor where the future is completed
     * @return a future of the same program; it fails with a {@link BuildFailure}
     * @throws IllegalArgumentException if the program was released
     */
    public static CompletableFuture<CLProgram> build(CLProgram program, String options, Executor executor) {
        Objects.requireNonNull(executor, "executor");
        if (!program.isValid()) {
            throw new IllegalArgumentException("The program has been released: " + program);
        }
        Halves.requireOpenCl();
        ClarionBuild build = new ClarionBuild(program, options == null ? "" : options);
        CompletableFuture<CLProgram> future = new CompletableFuture<>();
        CompletableFuture.supplyAsync(build::run, BUILDERS).whenComplete((code, thrown) -> {
            Throwable failure =
                    thrown != null || code == CL10.CL_SUCCESS ? thrown : new BuildFailure(code, build.logs());
            hand(executor, () -> complete(future, program, failure));
        });
        return future;
    }

    private static <T> void completeAfter(List<CLEvent> all, Executor executor, CompletableFuture<T> future, T value) {
        Objects.requireNonNull(executor, "executor");
        AtomicInteger left = new AtomicInteger(all.size());
        AtomicInteger firstError = new AtomicInteger();
        long[] held = all.stream().mapToLong(ClarionEvents::hold).toArray();
        Runnable finish = () -> {
            complete(future, value, failure(firstError.get()));
            Arrays.stream(held).forEach(ClarionEvents::letGo);
        };
        ObjIntConsumer<CLEvent> count = (ended, status) -> {
            firstError.compareAndSet(CL10.CL_COMPLETE, status);
            if (left.decrementAndGet() == 0) {
                finish.run();
            }
        };
        all.forEach(event -> watch(event, executor, count));
        if (all.isEmpty()) {
            hand(executor, finish);
        }
    }

    private static void watch(CLEvent event, Executor executor, ObjIntConsumer<CLEvent> handler) {
        boolean isMailbox = executor instanceof Mailbox;
        ObjIntConsumer<CLEvent> onArrival =
                isMailbox ? handler : (ended, status) -> hand(executor, () -> handler.accept(ended, status));
        int mailbox = isMailbox ? ((Mailbox) executor).id() : 0;
        int error = ClarionEvents.register(event, CL10.CL_COMPLETE, onArrival, Wire.OWN, mailbox);
        if (error != CL10.CL_SUCCESS) {
            hand(executor, () -> handler.accept(event, error));
        }
    }

    private static void hand(Executor executor, Runnable completion) {
        try {
            executor.execute(completion);
        } catch (RejectedExecutionException refused) {
            completion.run();
        }
    }

    private static Throwable failure(int status) {
        return status < 0 ? new OpenCLFailure("The event failed", status, "") : null;
    }

    private static <T> void complete(CompletableFuture<T> future, T value, Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(failure);
        }
    }

    /** Half of the cores, so that the game keeps the rest. Idle threads end. */
    private static Executor builders() {
        int count = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(count, count, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
            // Compilers recurse deeply, and a Java thread's usual stack is an eighth of a C program's.
            Thread thread = new Thread(null, task, "Clarion builder", 8 << 20);
            thread.setDaemon(true);
            return thread;
        });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
