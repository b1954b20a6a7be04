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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.lwjgl.clarion.Cancellable;
import org.lwjgl.clarion.Holds;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.ClarionBuild;
import org.lwjgl.opencl.ClarionEvents;

/**
 * Futures for OpenCL work. Each is completed on the executor that it is given, which may be a {@link Mailbox}. Those
 * of an in-order queue are handed to it in the order of their commands. If the executor throws, or the mailbox was
 * closed already, the future is completed all the same, on a thread of Clarion's.
 *
 * <p>An event that the game has released can still be queried in the stages that run as its future completes, and no
 * later. Cancelling a future does not stop work that has begun.
 */
public final class Futures {
    private static final Executor BUILDERS = builders();
    /** Hears of events for executors that are no mailbox. Made with its thread when first needed. */
    private static Inbox background;

    private Futures() {
    }

    /**
     * Waits for an event.
     *
     * @param event the event, which the caller may release straight away
     * @param executor where the future is completed
     * @return a future of the same event; it fails with an {@link OpenCLFailure}
     * @throws IllegalArgumentException if the event was released
     */
    public static CompletableFuture<CLEvent> of(CLEvent event, Executor executor) {
        Halves.requireUnreleased(event);
        CompletableFuture<CLEvent> future = new CompletableFuture<>();
        if (executor instanceof Mailbox && !((Mailbox) executor).inbox.isClosing()) {
            // This completes inside the handler, for which the event is kept anyway.
            watch(event, executor, (ended, status) -> complete(future, event, failure(status)),
                    () -> future.cancel(false));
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
     * @return a future of the events in their order; it fails with the {@link OpenCLFailure} of the first that did
     * @throws IllegalArgumentException if an event was released
     */
    public static CompletableFuture<List<CLEvent>> allOf(Collection<CLEvent> events, Executor executor) {
        List<CLEvent> all = Collections.unmodifiableList(new ArrayList<>(events));
        all.forEach(Halves::requireUnreleased);
        CompletableFuture<List<CLEvent>> future = new CompletableFuture<>();
        completeAfter(all, executor, future, all);
        return future;
    }

    /**
     * Builds a program for all of its devices on a background thread, and returns at once. Drivers build on the thread
     * that asks, with or without a callback. A build whose future is cancelled before it begins is skipped.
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
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Cancellable completion = new Cancellable(
                (none, status) -> complete(future, program, failure.get()), () -> future.cancel(false));
        boolean isExpected = executor instanceof Mailbox && ((Mailbox) executor).inbox.expect(completion);
        CompletableFuture.supplyAsync(() -> build.run(!future.isDone()), BUILDERS).whenComplete((code, thrown) -> {
            failure.set(thrown != null || code == CL10.CL_SUCCESS ? thrown : new BuildFailure(code, build.logs()));
            if (isExpected) {
                ((Mailbox) executor).inbox.fulfil(completion);
            } else {
                hand(executor, completion);
            }
        });
        return future;
    }

    private static <T> void completeAfter(List<CLEvent> all, Executor executor, CompletableFuture<T> future, T value) {
        Objects.requireNonNull(executor, "executor");
        AtomicInteger left = new AtomicInteger(Math.max(1, all.size()));
        int[] statuses = new int[Math.max(1, all.size())];
        Object[] held = all.stream().map(ClarionEvents::hold).toArray();
        IntFunction<ObjIntConsumer<Object>> count = index -> (ended, status) -> {
            statuses[index] = status;
            if (left.decrementAndGet() == 0) {
                complete(future, value, failure(Arrays.stream(statuses).filter(it -> it < 0).findFirst().orElse(0)));
                Arrays.stream(held).forEach(Holds::letGo);
            }
        };
        Runnable cancel = () -> {
            future.cancel(false);
            count.apply(0).accept(null, CL10.CL_COMPLETE);
        };
        for (int index = 0; index < all.size(); index++) {
            watch(all.get(index), executor, count.apply(index), cancel);
        }
        if (all.isEmpty()) {
            hand(executor, new Cancellable(count.apply(0), cancel));
        }
    }

    private static void watch(CLEvent event, Executor executor, ObjIntConsumer<Object> handler, Runnable cancel) {
        int error = executor instanceof Mailbox
                ? ClarionEvents.add(((Mailbox) executor).inbox, event, new Cancellable(handler, cancel), false)
                : Inbox.CLOSED;
        ObjIntConsumer<Object> handOn = error == 0 ? null
                : (ended, status) -> hand(executor, () -> handler.accept(ended, status));
        if (error == Inbox.CLOSED) {
            error = ClarionEvents.add(background(), event, new Cancellable(handOn, cancel), false);
        }
        if (error != CL10.CL_SUCCESS) {
            handOn.accept(event, error);
        }
    }

    /** An executor may also run the task and then throw, so it is made to run once. */
    private static void hand(Executor executor, Runnable completion) {
        AtomicBoolean hasRun = new AtomicBoolean();
        Runnable once = () -> {
            if (!hasRun.getAndSet(true)) {
                completion.run();
            }
        };
        try {
            executor.execute(completion instanceof Cancellable && executor instanceof Mailbox ? completion : once);
        } catch (RejectedExecutionException refused) {
            once.run();
        } catch (Throwable thrown) {
            once.run();
            throw thrown;
        }
    }

    private static synchronized Inbox background() {
        if (background == null) {
            Inbox inbox = new Inbox(true);
            Thread thread = new Thread(() -> serve(inbox), "Clarion futures");
            thread.setDaemon(true);
            thread.start();
            background = inbox;
        }
        return background;
    }

    private static void serve(Inbox inbox) {
        while (true) {
            try {
                inbox.drainUntil(null, Long.MAX_VALUE);
            } catch (InterruptedException | OutOfMemoryError passing) {
                // A stage's interrupt or a full heap must not leave every later future pending.
            }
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
