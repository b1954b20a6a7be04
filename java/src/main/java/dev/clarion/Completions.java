package dev.clarion;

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
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.lwjgl.clarion.Cancellable;
import org.lwjgl.clarion.Holds;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Native;

/** Futures for one binding, whose events have the type {@code E}. {@link Futures} says what they promise. */
final class Completions<E> {
    private static final Executor BUILDERS = builders();
    /** Hears of events for executors that are no mailbox. Made with its thread when first needed. */
    private static Inbox background;

    private final Adder<E> adder;
    private final Function<E, Object> hold;
    private final IntFunction<Throwable> failureOf;

    /** {@code hold} gives what {@link Holds#letGo} takes. */
    Completions(Adder<E> adder, Function<E, Object> hold, IntFunction<Throwable> failureOf) {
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
        boolean isExpected = executor instanceof Mailbox && ((Mailbox) executor).inbox.expect(completion);
        CompletableFuture.supplyAsync(() -> build.apply(!future.isDone()), BUILDERS).whenComplete((failed, thrown) -> {
            failure.set(thrown != null ? thrown : failed);
            if (isExpected) {
                ((Mailbox) executor).inbox.fulfil(completion);
            } else {
                hand(executor, completion);
            }
        });
        return future;
    }

    /** The message of a failure. */
    static String describe(String what, int code, Collection<String> logs) {
        return what + ": " + Native.errorName(code) + " (" + code + ")"
                + logs.stream().map(log -> "\n" + log).collect(Collectors.joining());
    }

    private <T> void completeAfter(List<E> all, Executor executor, CompletableFuture<T> future, T value) {
        Objects.requireNonNull(executor, "executor");
        AtomicInteger left = new AtomicInteger(Math.max(1, all.size()));
        int[] statuses = new int[Math.max(1, all.size())];
        Object[] held = all.stream().map(hold).toArray();
        IntFunction<ObjIntConsumer<Object>> count = index -> (ended, status) -> {
            statuses[index] = status;
            if (left.decrementAndGet() == 0) {
                complete(future, value, failure(Arrays.stream(statuses).filter(it -> it < 0).findFirst().orElse(0)));
                Arrays.stream(held).forEach(Holds::letGo);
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
                : Inbox.CLOSED;
        ObjIntConsumer<Object> handOn = error == 0 ? null
                : (ended, status) -> hand(executor, () -> handler.accept(ended, status));
        if (error == Inbox.CLOSED) {
            error = adder.add(background(), event, new Cancellable(handOn, cancel));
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

    static synchronized Inbox background() {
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

    /** Returns what {@link Inbox#add} does. */
    interface Adder<E> {
        int add(Inbox inbox, E event, Cancellable handler);
    }
}
