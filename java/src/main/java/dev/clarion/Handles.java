package dev.clarion;

import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.lwjgl.clarion.BackgroundBuild;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.RawEvents;
import org.lwjgl.clarion.Wire;

/**
 * Futures and questions for LWJGL 3, whose objects are raw handles. {@link Mailbox#onEvent} has its handlers.
 *
 * <p>Futures behave as those of {@link Futures} do, and fail with a {@link HandleFailure}. A handle must be valid when
 * it is passed in, and may be released straight afterwards. A null one is an {@link IllegalArgumentException}, and a
 * call before OpenCL is loaded an {@link IllegalStateException}. Every method is thread-safe.
 */
public final class Handles {
    private static final Completions<Long> EVENTS = new Completions<>(
            (inbox, event, handler) -> RawEvents.add(inbox, event, handler, null, null),
            event -> RawEvents.hold(0, event),
            status -> new HandleFailure("The event failed", status, Collections.emptyMap()));

    private Handles() {
    }

    /**
     * Waits for an event.
     *
     * @param event the event
     * @param executor where the future is completed, such as a {@link Mailbox}
     * @return a future of the same event
     */
    public static CompletableFuture<Long> future(long event, Executor executor) {
        check(event, "event");
        return EVENTS.of(event, executor);
    }

    /**
     * Waits until all of some events have ended, even if one fails: the others may still be using memory.
     *
     * @param events the events
     * @param executor where the future is completed
     * @return a future of a copy of the array; it fails as the first event that did
     */
    public static CompletableFuture<long[]> allOf(long[] events, Executor executor) {
        long[] all = events.clone();
        Halves.requireOpenCl();
        LongStream.of(all).forEach(event -> check(event, "event"));
        return EVENTS.allOf(LongStream.of(all).boxed().collect(Collectors.toList()), executor, all);
    }

    /**
     * Builds a program for all of its devices on a background thread, and returns at once. A build whose future is
     * cancelled before it begins is skipped.
     *
     * @param program the program
     * @param options the compiler's options; null for none
     * @param executor where the future is completed
     * @return a future of the same program; its failure has the logs
     */
    public static CompletableFuture<Long> build(long program, String options, Executor executor) {
        Objects.requireNonNull(executor, "executor");
        check(program, "program");
        BackgroundBuild build = new BackgroundBuild(program, options);
        return Completions.build(program, executor, isWanted -> {
            int error = build.run(isWanted);
            return error == 0 ? null : new HandleFailure("The build failed", error, build.logs);
        });
    }

    /**
     * Keeps an object reachable until an event has ended, with no drain. LWJGL 3 passes only a buffer's address to the
     * driver, so the collector may otherwise free the buffer of a transfer that does not block.
     *
     * @param event the transfer's event
     * @param object the buffer, or anything else
     */
    public static void keepAlive(long event, Object object) {
        Objects.requireNonNull(object, "object");
        Halves.requireOpenCl();
        HandleFailure.check(RawEvents.keepAlive(event, object));
    }

    /**
     * Reads an event as it is now.
     *
     * @param event an event that is not released, or that a running handler was given
     * @return its status and times
     */
    public static EventTimes times(long event) {
        check(event, "event");
        return new EventTimes(event, 0);
    }

    /**
     * Tells whether a queue may run its commands out of order.
     *
     * @param queue the queue
     * @return whether it was made so
     */
    public static boolean isOutOfOrder(long queue) {
        return (describe(queue) & Wire.IS_IN_ORDER) == 0;
    }

    /**
     * Tells whether a queue's events have {@linkplain #times times}.
     *
     * @param queue the queue
     * @return whether it was made with profiling
     */
    public static boolean isProfilingEnabled(long queue) {
        return (describe(queue) & Wire.IS_PROFILED) != 0;
    }

    /**
     * Names a queue's track on the timeline, in the trace that is being written and in later ones.
     *
     * @param queue the queue
     * @param name any text
     */
    public static void nameQueue(long queue, String name) {
        Objects.requireNonNull(name, "name");
        int serial = (int) (describe(queue) >>> Integer.SIZE);
        Native.nameQueue(serial, name);
    }

    private static long describe(long queue) {
        check(queue, "queue");
        long description = Native.describeQueue(queue);
        if (description == 0) {
            throw new IllegalArgumentException("The driver refuses the queue 0x" + Long.toHexString(queue));
        }
        return description;
    }

    private static void check(long handle, String kind) {
        Halves.requireOpenCl();
        RawEvents.check(handle, kind);
    }
}
