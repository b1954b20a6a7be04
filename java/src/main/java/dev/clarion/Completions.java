package dev.clarion;

import java.util.Arrays;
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
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import org.lwjgl.clarion.Background;
import org.lwjgl.clarion.Cancellable;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Threads;
import org.lwjgl.clarion.Wire;

/** Futures for one binding, whose events have the type {@code E}. {@link Futures} says what they promise. */
final class Completions<E> {
    private static final Executor BUILDERS = builders();

    private final Adder<E> adder;
    private final ToLongFunction<E> hold;
    private final IntFunction<Throwable> failureOf;

    /** {@code hold} gives what {@link Native#cancel} takes. */
    Completions(Adder<E> adder, ToLongFunction<E> hold, IntFunction<Throwable> failureOf) {
        this.adder = adder;
        this.hold = hold;
        this.failureOf = failureOf;
    }

    CompletableFuture<E> of(E event, Executor executor) {
        CompletableFuture<E> future = new CompletableFuture<>();
        if (executor instanceof Mailbox && !((Mailbox) executor).inbox.isClosing()) {
            // This completes inside the handler, for which the event is kept anyway.
            watch(event, executor, (ended, status) -> complete(future, event, failure(status)),
                    () -> future.cancel(false));
        } else {
            completeAfter(Collections.singletonList(event), executor, future, event);
        }
        return future;
    }

    <T> CompletableFuture<T> allOf(List<E> events, Executor executor, T value) {
        CompletableFuture<T> future = new CompletableFuture<>();
        completeAfter(events, executor, future, value);
        return future;
    }

    /** {@code build} runs in the background. It is told whether it is still wanted, and gives a failure or null. */
    static <T> CompletableFuture<T> build(T program, Executor executor, Function<Boolean, Throwable> build) {
        CompletableFuture<T> future = new CompletableFuture<>();
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Cancellable completion = new Cancellable(
                (none, status) -> complete(future, program, failure.get()), () -> future.cancel(false));
        long expected = executor instanceof Mailbox ? ((Mailbox) executor).inbox.expect(completion) : 0;
        CompletableFuture.supplyAsync(() -> build.apply(!future.isDone()), BUILDERS).whenComplete((failed, thrown) -> {
            failure.set(thrown != null ? thrown : failed);
            if (expected != 0) {
                ((Mailbox) executor).inbox.fulfil(expected);
            } else {
                hand(executor, completion);
            }
        });
        return future;
    }

    private <T> void completeAfter(List<E> all, Executor executor, CompletableFuture<T> future, T value) {
        Objects.requireNonNull(executor, "executor");
        AtomicInteger left = new AtomicInteger(Math.max(1, all.size()));
        int[] statuses = new int[Math.max(1, all.size())];
        long[] held = all.stream().mapToLong(hold).toArray();
        IntFunction<ObjIntConsumer<Object>> count = index -> (ended, status) -> {
            statuses[index] = status;
            if (left.decrementAndGet() == 0) {
                complete(future, value, failure(Arrays.stream(statuses).filter(it -> it < 0).findFirst().orElse(0)));
                Arrays.stream(held).forEach(Native::cancel);
            }
        };
        Runnable cancel = () -> {
            future.cancel(false);
            count.apply(0).accept(null, 0);
        };
        for (int index = 0; index < all.size(); index++) {
            watch(all.get(index), executor, count.apply(index), cancel);
        }
        if (all.isEmpty()) {
            hand(executor, new Cancellable(count.apply(0), cancel));
        }
    }

    private void watch(E event, Executor executor, ObjIntConsumer<Object> handler, Runnable cancel) {
        int error = executor instanceof Mailbox
                ? adder.add(((Mailbox) executor).inbox, event, new Cancellable(handler, cancel))
                : Wire.CLOSED;
        ObjIntConsumer<Object> handOn = error == 0 ? null
                : (ended, status) -> hand(executor, () -> handler.accept(ended, status));
        if (error == Wire.CLOSED) {
            error = adder.add(Background.start(), event, new Cancellable(handOn, cancel));
        }
        if (error != 0) {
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

    private Throwable failure(int status) {
        return status < 0 ? failureOf.apply(status) : null;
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
        // Compilers recurse deeply, and a Java thread's usual stack is an eighth of a C program's.
        ThreadPoolExecutor pool = new ThreadPoolExecutor(count, count, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
                task -> Threads.make("Clarion builder", 8 << 20, task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns 0, {@link Wire#CLOSED} or the OpenCL error code. */
    interface Adder<E> {
        int add(Inbox inbox, E event, Cancellable handler);
    }
}
