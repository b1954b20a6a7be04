package dev.clarion;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ObjIntConsumer;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Tickets;
import org.lwjgl.clarion.Wire;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.ClarionEvents;
import org.lwjgl.opengl.ClarionDebugOutput;

/**
 * Brings callbacks to the game's thread: they wait here, and run inside {@link #drain}.
 *
 * <p>A mailbox is never full, and keeps the order of each thread that sends to it. Any thread may call any method. A
 * handler may register, release, drain and close; what it throws goes to the uncaught-exception handler of the draining
 * thread, and the drain goes on. Methods that add work throw {@link IllegalStateException} once the mailbox is closed,
 * and {@link InstallException} if their half of Clarion could not be installed.
 */
public final class Mailbox implements AutoCloseable, Executor {
    /** The {@linkplain #status status} of a ticket whose event has not ended. */
    public static final int PENDING = Wire.PENDING;
    /** The {@linkplain #status status} of a ticket that was forgotten or never issued, or whose mailbox has closed. */
    public static final int STALE = Tickets.STALE;

    private final Inbox inbox;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean hasIssuedTickets;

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
     * Runs a handler here once an event has completed or failed. As with any callback, the queue must be flushed.
     *
     * @param event the event, which the caller may release straight away; the handler can still query it
     * @param handler given the event, and {@code CL_COMPLETE} or a negative error
     * @throws IllegalArgumentException if the event was released
     * @throws OpenCLFailure if the driver refuses
     */
    public void onComplete(CLEvent event, ObjIntConsumer<CLEvent> handler) {
        Objects.requireNonNull(handler, "handler");
        Halves.requireAlive(event);
        OpenCLFailure.check(ClarionEvents.register(event, CL10.CL_COMPLETE, handler, Wire.OWN, openId()));
    }

    /**
     * Makes the stock handlers of a context run here, those already registered too, until this mailbox closes or
     * another takes the context over. Native kernels stay on the driver's thread.
     *
     * @param context the context
     * @throws IllegalArgumentException if it was released
     */
    public void route(CLContext context) {
        if (!context.isValid()) {
            throw new IllegalArgumentException("The context has been released: " + context);
        }
        Halves.requireOpenCl();
        Native.route(openId(), context.getPointer());
    }

    /** Makes the debug handlers of the calling thread's OpenGL context run here, like {@link #route}. */
    public void routeOpenGL() {
        Halves.require(Api.OPENGL);
        ClarionDebugOutput.route(openId());
    }

    /**
     * Runs all that had arrived when it was called. What arrives meanwhile waits, so this always returns.
     *
     * @return how many ran; 0 at once if another thread is draining
     */
    public int drain() {
        return inbox.drain(false, 0);
    }

    /**
     * Like {@link #drain}, but starts no handler after the budget is spent, except for the first.
     *
     * @param budget the frame's time for callbacks
     * @param unit its unit
     * @return how many ran
     */
    public int drainFor(long budget, TimeUnit unit) {
        return inbox.drain(true, System.nanoTime() + Math.max(0, unit.toNanos(budget)));
    }

    /**
     * Sleeps until something has arrived, and drains.
     *
     * @param timeout how long to sleep at most
     * @param unit its unit
     * @return how many ran; 0 if the time ran out or the mailbox closed
     * @throws InterruptedException within 50 ms of an interrupt
     */
    public int awaitAndDrain(long timeout, TimeUnit unit) throws InterruptedException {
        return inbox.awaitAndDrain(Math.max(0, unit.toNanos(timeout)));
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
        Halves.requireAlive(event);
        if (!hasIssuedTickets) {
            hasIssuedTickets = true;
        }
        long ticket = ClarionEvents.track(event, openId());
        OpenCLFailure.check((int) Math.min(ticket, 0));
        if (closed.get()) {
            forget(ticket);
        }
        return ticket;
    }

    /**
     * Tells whether a job is done and how it ended, with one read of shared memory.
     *
     * @param ticket from {@link #track}
     * @return {@link #PENDING}, {@code CL_COMPLETE}, a negative error, or {@link #STALE}
     */
    public int status(long ticket) {
        return Tickets.status(ticket);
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
     * Runs what has arrived, forgets the tickets and frees the mailbox's memory. Handlers whose work ends later still
     * run, on the driver's thread. If another thread is draining, that one runs the rest. Closing again does nothing.
     */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            inbox.close();
            if (hasIssuedTickets) {
                Native.forgetTickets(inbox.id);
            }
        }
    }

    int id() {
        return inbox.id;
    }

    private int openId() {
        if (closed.get()) {
            throw new IllegalStateException("The mailbox is closed");
        }
        return inbox.id;
    }
}
