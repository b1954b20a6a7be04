package dev.clarion;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjIntConsumer;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.RawCaller;
import org.lwjgl.clarion.RawEvents;
import org.lwjgl.clarion.Wire;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.ClarionEvents;
import org.lwjgl.opengl.ClarionDebugOutput;

/**
 * Brings callbacks to the game's thread: they wait here, and run inside {@link #drain}.
 *
 * <p>The handlers of an in-order queue run in the order of their commands, and tasks and messages in the order in which
 * they were posted. Any thread may call any method. A handler may register, release, drain, cancel and close; what it
 * throws goes to the uncaught-exception handler of the draining thread, and the drain goes on. Methods that add work
 * throw {@link IllegalStateException} once the mailbox is closed, and {@link InstallException} if their half of Clarion
 * could not be installed.
 *
 * <p>Work may come with a <b>clean-up</b>, which runs exactly once, and only when that work has ended: straight after
 * its handler, or in its place if the handler is cancelled. It runs in a drain, or on a thread of Clarion's if the
 * mailbox has closed first. The methods that take one return false if the mailbox is closed, where the others throw,
 * and the clean-up still runs. It does not run if such a method throws.
 *
 * <p>On LWJGL 3, {@link #afterQueue}, {@link #onEvent} and {@link #trackEvent} take the place of the methods that name
 * LWJGL 2's types.
 */
public final class Mailbox implements AutoCloseable, Executor {
    /** The {@linkplain #status status} of a ticket whose event has not ended. */
    public static final int PENDING = Wire.PENDING;
    /** The {@linkplain #status status} of a ticket that was forgotten or never issued, or whose mailbox has closed. */
    public static final int STALE = Wire.STALE;

    final Inbox inbox;

    /**
     * Opens a mailbox, and installs Clarion if that has not happened yet.
     *
     * @throws InstallException if Clarion cannot run here at all
     */
    public Mailbox() {
        Halves.requireRuntime();
        inbox = new Inbox();
    }

    /**
     * Runs a task here once all the commands that a queue has been given so far have ended. It needs no event, and so
     * costs the driver next to nothing. It does not tell whether the commands have succeeded.
     *
     * <p>The task may also wait for what the queue is given up to the next drain, but never for a user event that a
     * later command waits for.
     *
     * @param queue the queue, which the caller may release straight away
     * @param task the task
     * @throws IllegalArgumentException if the queue was released
     */
    public void after(CLCommandQueue queue, Runnable task) {
        requireAdded(addTask(queue, task, null));
    }

    /**
     * The same with a clean-up.
     *
     * @param queue the queue, which the caller may release straight away
     * @param task the task
     * @param cleanUp runs once the commands have ended, even if the task does not
     * @return false if the mailbox is closed, so that only the clean-up will run
     * @throws IllegalArgumentException if the queue was released
     */
    public boolean after(CLCommandQueue queue, Runnable task, Runnable cleanUp) {
        return addTask(queue, task, Objects.requireNonNull(cleanUp, "cleanUp"));
    }

    /**
     * {@link #after(CLCommandQueue, Runnable)} on LWJGL 3.
     *
     * @param queue the queue, which the caller may release straight away
     * @param task the task
     * @throws IllegalArgumentException if the queue is null, or the driver refuses it
     * @throws IllegalStateException if OpenCL is not loaded
     */
    public void afterQueue(long queue, Runnable task) {
        requireAdded(addRawTask(queue, task, null));
    }

    /**
     * The same with a clean-up.
     *
     * @param queue the queue, which the caller may release straight away
     * @param task the task
     * @param cleanUp runs once the commands have ended, even if the task does not
     * @return false if the mailbox is closed, so that only the clean-up will run
     * @throws IllegalArgumentException if the queue is null, or the driver refuses it
     * @throws IllegalStateException if OpenCL is not loaded
     */
    public boolean afterQueue(long queue, Runnable task, Runnable cleanUp) {
        return addRawTask(queue, task, Objects.requireNonNull(cleanUp, "cleanUp"));
    }

    /**
     * Runs a handler here once an event has completed or failed. It never runs on a driver's thread.
     *
     * @param event the event, which the caller may release straight away; the handler can still query it
     * @param handler given the event, and {@code CL_COMPLETE} or a negative error
     * @throws IllegalArgumentException if the event was released
     * @throws OpenCLFailure if the driver refuses
     */
    public void onComplete(CLEvent event, ObjIntConsumer<CLEvent> handler) {
        requireAdded(addHandler(event, handler, null));
    }

    /**
     * The same with a clean-up.
     *
     * @param event the event, which the caller may release straight away; the handler can still query it
     * @param handler given the event, and {@code CL_COMPLETE} or a negative error
     * @param cleanUp runs once the event has ended, even if the handler does not
     * @return false if the mailbox is closed, so that only the clean-up will run
     * @throws IllegalArgumentException if the event was released
     * @throws OpenCLFailure if the driver refuses
     */
    public boolean onComplete(CLEvent event, ObjIntConsumer<CLEvent> handler, Runnable cleanUp) {
        return addHandler(event, handler, Objects.requireNonNull(cleanUp, "cleanUp"));
    }

    /**
     * {@link #onComplete(CLEvent, ObjIntConsumer)} on LWJGL 3. It needs no native callback, and makes no garbage.
     *
     * @param event the event, which the caller may release straight away; the handler can still query it
     * @param handler given the event, and {@code CL_COMPLETE} or a negative error
     * @throws IllegalArgumentException if the event is null
     * @throws IllegalStateException if OpenCL is not loaded
     * @throws HandleFailure if the driver refuses
     */
    public void onEvent(long event, EventHandler handler) {
        requireAdded(addRawHandler(event, handler, null));
    }

    /**
     * The same with a clean-up.
     *
     * @param event the event, which the caller may release straight away; the handler can still query it
     * @param handler given the event, and {@code CL_COMPLETE} or a negative error
     * @param cleanUp runs once the event has ended, even if the handler does not
     * @return false if the mailbox is closed, so that only the clean-up will run
     * @throws IllegalArgumentException if the event is null
     * @throws IllegalStateException if OpenCL is not loaded
     * @throws HandleFailure if the driver refuses
     */
    public boolean onEvent(long event, EventHandler handler, Runnable cleanUp) {
        return addRawHandler(event, handler, Objects.requireNonNull(cleanUp, "cleanUp"));
    }

    /**
     * Makes the stock handlers of a context run here, those already registered too, until {@link #unroute}, until this
     * mailbox closes or until another takes the context over. Native kernels stay on the driver's thread.
     *
     * @param context the context
     * @throws IllegalArgumentException if it was released
     */
    public void route(CLContext context) {
        if (!context.isValid()) {
            throw new IllegalArgumentException("The context has been released: " + context);
        }
        Halves.requireOpenCl();
        requireOpen();
        Native.route(inbox.id, context.getPointer());
    }

    /**
     * Undoes {@link #route}: handlers that are still to come run on the driver's thread again. Does nothing if the
     * context is not routed here.
     *
     * @param context the context
     */
    public void unroute(CLContext context) {
        Halves.requireOpenCl();
        if (context.isValid() && Native.routeOf(context.getPointer()) == inbox.id) {
            Native.route(0, context.getPointer());
        }
    }

    /** Makes the debug handlers of the calling thread's OpenGL context run here, like {@link #route}. */
    public void routeOpenGL() {
        Halves.require(Api.OPENGL);
        requireOpen();
        ClarionDebugOutput.route(inbox.id);
    }

    /** Undoes {@link #routeOpenGL} for the calling thread's OpenGL context. */
    public void unrouteOpenGL() {
        Halves.require(Api.OPENGL);
        ClarionDebugOutput.unroute(inbox.id);
    }

    /**
     * Runs the handlers whose work has ended, and the tasks and messages that have arrived. What is added meanwhile
     * waits, so this always returns. It flushes a queue whose oldest command has not started.
     *
     * @return how many ran; 0 at once if another thread is draining
     */
    public int drain() {
        return inbox.drain();
    }

    /**
     * Like {@link #drain}, but starts no handler after the budget is spent, except for the first.
     *
     * @param budget the frame's time for callbacks
     * @param unit its unit
     * @return how many ran
     */
    public int drainFor(long budget, TimeUnit unit) {
        return inbox.drainFor(nanos(budget, unit));
    }

    /**
     * Sleeps until something has arrived, and drains.
     *
     * @param timeout how long to sleep at most
     * @param unit its unit
     * @return how many ran; 0 if the time ran out or the mailbox closed
     * @throws InterruptedException if the thread is interrupted
     */
    public int awaitAndDrain(long timeout, TimeUnit unit) throws InterruptedException {
        return inbox.drainUntil(null, nanos(timeout, unit));
    }

    /**
     * Drains and sleeps until a future is done. On the game's thread, {@code join()} would wait for ever for a future
     * that completes in a drain.
     *
     * @param future the future
     * @param timeout how long to wait at most
     * @param unit its unit
     * @param <T> the future's type
     * @return its value
     * @throws ExecutionException if it failed
     * @throws InterruptedException if the thread is interrupted
     * @throws TimeoutException if the time ran out
     */
    public <T> T await(CompletableFuture<T> future, long timeout, TimeUnit unit)
            throws ExecutionException, InterruptedException, TimeoutException {
        if (!future.isDone()) {
            future.whenComplete((value, failure) -> inbox.wake());
            inbox.drainUntil(future::isDone, nanos(timeout, unit));
        }
        return future.get(0, TimeUnit.NANOSECONDS);
    }

    /**
     * Drains and sleeps until nothing is {@linkplain #pending pending}.
     *
     * @param timeout how long to wait at most
     * @param unit its unit
     * @return false if the time ran out
     * @throws InterruptedException if the thread is interrupted
     */
    public boolean awaitIdle(long timeout, TimeUnit unit) throws InterruptedException {
        inbox.drainUntil(() -> pending() == 0, nanos(timeout, unit));
        return pending() == 0;
    }

    /**
     * Counts what is yet to run here, whether its work has ended or not: handlers, futures, tasks and messages.
     * The clean-up of a cancelled handler counts until it has run, also once the mailbox is closed.
     *
     * @return how many; tickets and handlers that are running do not count
     */
    public long pending() {
        return inbox.pending();
    }

    /**
     * Drops the handlers and tasks that are yet to run, cancels the futures and forgets the tickets. The device's work
     * goes on, and each dropped handler stays reachable until its work has ended. Its clean-up then runs in a drain.
     * Routed handlers are not dropped, since the code that set them does not know of the mailbox. The mailbox stays
     * open.
     */
    public void cancelPending() {
        inbox.cancelPending();
    }

    /**
     * Issues a ticket for an event, to ask about with no handler and no drain. It keeps the event alive until
     * {@link #forget} or {@link #close}.
     *
     * @param event the event, which the caller may release straight away
     * @return the ticket, which is positive
     * @throws IllegalArgumentException if the event was released
     * @throws OpenCLFailure if the driver refuses
     */
    public long track(CLEvent event) {
        Halves.requireUnreleased(event);
        requireOpen();
        long ticket = ClarionEvents.hold(inbox.id, event);
        if (ticket < 0) {
            Halves.requireUnreleased(event);
            OpenCLFailure.check((int) ticket);
        }
        return ticket;
    }

    /**
     * The same on LWJGL 3.
     *
     * @param event the event, which the caller may release straight away
     * @return the ticket, which is positive
     * @throws IllegalArgumentException if the event is null
     * @throws IllegalStateException if OpenCL is not loaded
     * @throws HandleFailure if the driver refuses
     */
    public long trackEvent(long event) {
        Halves.requireOpenCl();
        requireOpen();
        long ticket = RawEvents.hold(inbox.id, event);
        HandleFailure.check((int) Math.min(ticket, 0));
        return ticket;
    }

    /**
     * Tells whether a job is done and how it ended. Until it is, this asks the driver.
     *
     * @param ticket from {@link #track}
     * @return {@link #PENDING}, {@code CL_COMPLETE}, a negative error, or {@link #STALE}
     */
    public int status(long ticket) {
        return Native.ticketStatus(ticket);
    }

    /**
     * Frees a ticket, pending or not. Does nothing to a stale one.
     *
     * @param ticket from {@link #track}
     */
    public void forget(long ticket) {
        Native.forgetTicket(ticket);
    }

    /**
     * Runs a task in a later drain.
     *
     * @param task the task
     * @throws RejectedExecutionException if the mailbox is closed
     */
    @Override
    public void execute(Runnable task) {
        if (!inbox.post(Objects.requireNonNull(task, "task"))) {
            throw new RejectedExecutionException("The mailbox is closed");
        }
    }

    /**
     * Waits for the work that is under way, runs its handlers, and frees the mailbox. Work that may be waiting for an
     * unset user event is {@linkplain #cancelPending cancelled} instead. Routed handlers that are still to come go back
     * to the driver's thread. If another thread is draining, that one does all this, and the caller waits for it.
     * Closing again does nothing.
     */
    @Override
    public void close() {
        inbox.close();
    }

    /**
     * Ends a level: cancels and closes in one step, and does not wait for the device. Nothing that another thread adds
     * meanwhile can slip in between. The clean-ups run on a thread of Clarion's as their work ends, and
     * {@link #awaitIdle} waits for them. A handler that is running on another thread is waited for.
     */
    public void cancelAndClose() {
        inbox.cancelAndClose();
    }

    private boolean addTask(CLCommandQueue queue, Runnable task, Runnable cleanUp) {
        Objects.requireNonNull(queue, "queue");
        Objects.requireNonNull(task, "task");
        Halves.requireOpenCl();
        int result = ClarionEvents.after(inbox, queue, task, cleanUp);
        if (result == Wire.UNKNOWN) {
            throw new IllegalArgumentException("The queue has been released: " + queue);
        }
        return result == 0;
    }

    private boolean addRawTask(long queue, Runnable task, Runnable cleanUp) {
        Objects.requireNonNull(task, "task");
        Halves.requireOpenCl();
        RawEvents.check(queue, "queue");
        int result = inbox.after(queue, true, task, cleanUp);
        if (result == Wire.UNKNOWN) {
            throw new IllegalArgumentException("The driver refuses the queue 0x" + Long.toHexString(queue));
        }
        return result == 0;
    }

    private boolean addHandler(CLEvent event, ObjIntConsumer<CLEvent> handler, Runnable cleanUp) {
        Objects.requireNonNull(handler, "handler");
        Halves.requireUnreleased(event);
        int result = ClarionEvents.add(inbox, event, handler, cleanUp);
        if (result < 0) {
            Halves.requireUnreleased(event);
            OpenCLFailure.check(result);
        }
        return result == 0;
    }

    private boolean addRawHandler(long event, EventHandler handler, Runnable cleanUp) {
        Objects.requireNonNull(handler, "handler");
        Halves.requireOpenCl();
        RawCaller caller = (target, ended, status) -> ((EventHandler) target).handle(ended, status);
        int result = RawEvents.add(inbox, event, handler, caller, cleanUp);
        HandleFailure.check(Math.min(result, 0));
        return result == 0;
    }

    private void requireOpen() {
        requireAdded(!inbox.isClosing());
    }

    private static void requireAdded(boolean isAdded) {
        if (!isAdded) {
            throw new IllegalStateException("The mailbox is closed");
        }
    }

    private static long nanos(long time, TimeUnit unit) {
        return Math.max(0, unit.toNanos(time));
    }
}
