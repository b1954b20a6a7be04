package dev.clarion;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.lwjgl.clarion.BackgroundBuild;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.ClarionEvents;

/**
 * Futures for OpenCL work on LWJGL 2; {@link Handles} has the same for LWJGL 3.
 *
 * <p>Each is completed on the executor that it is given, which may be a {@link Mailbox}. Those
 * of an in-order queue are handed to it in the order of their commands. If the executor throws, or the mailbox was
 * closed already, the future is completed all the same, on a thread of Clarion's.
 *
 * <p>An event that the game has released can still be queried in the stages that run as its future completes, and no
 * later. Cancelling a future does not stop work that has begun.
 */
public final class Futures {
    private static final Completions<CLEvent> EVENTS = new Completions<>(
            (inbox, event, handler) -> ClarionEvents.add(inbox, event, handler, null),
            event -> ClarionEvents.hold(0, event),
            status -> new OpenCLFailure("The event failed", status, Collections.emptyList()));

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
        return EVENTS.of(event, executor);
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
        return EVENTS.allOf(all, executor, all);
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
        BackgroundBuild build = new BackgroundBuild(program.getPointer(), options);
        return Completions.build(program, executor, isWanted -> {
            int error = build.run(isWanted && program.isValid());
            if (error == 0 && program.isValid()) {
                return null;
            }
            Map<CLDevice, String> logs = new LinkedHashMap<>();
            build.logs.forEach((device, log) -> logs.put(program.getParent().getParent().getCLDevice(device), log));
            return new BuildFailure(error != 0 ? error : BackgroundBuild.INVALID_PROGRAM, logs);
        });
    }
}
