package dev.clarion.bench.lwjgl2;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.bench.trial.Workload;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEvent;

/** Clarion's ways to bring a completion to the game's thread. */
public abstract class Deliveries extends Events {
    final Mailbox mailbox = new Mailbox();

    @Override
    protected void deliver() {
        mailbox.drain();
    }

    public static class Handlers extends Deliveries {
        private final List<ObjIntConsumer<CLEvent>> handlers = IntStream.range(0, BATCH)
                .<ObjIntConsumer<CLEvent>>mapToObj(i -> (event, status) -> heard(i, event == EVENTS[i], status))
                .collect(Collectors.toList());

        @Override
        protected void register(int index) {
            mailbox.onComplete(EVENTS[index], handlers.get(index));
        }
    }

    /** The game releases each event as soon as it has registered, as the manual's loop does. That is timed too. */
    public static final class Released extends Handlers {
        @Override
        protected void register(int index) {
            super.register(index);
            super.release(index);
        }

        @Override
        protected void release(int index) {}
    }

    /** Setting each event is timed too. */
    public static final class UserEvents extends Handlers {
        @Override
        protected void deliver() {
            for (CLEvent event : EVENTS) {
                check(CL11.clSetUserEventStatus(event, CL10.CL_COMPLETE));
            }
            super.deliver();
        }
    }

    /** Another thread drains. */
    public static final class TwoThreads extends Handlers {
        private volatile boolean isDue;

        public TwoThreads() {
            Thread drainer = new Thread(() -> {
                for (;; Thread.yield()) {
                    if (isDue) {
                        mailbox.drain();
                        isDue = false;
                    }
                }
            });
            drainer.setDaemon(true);
            drainer.start();
        }

        @Override
        protected void deliver() {
            for (isDue = true; isDue;) {
                Thread.yield();
            }
        }
    }

    /** Tasks that wait for the queue. Its commands have events all the same, so that the driver's work is equal. */
    public static final class After extends Deliveries {
        private final Runnable[] tasks =
                IntStream.range(0, BATCH).<Runnable>mapToObj(i -> () -> handled(i, true)).toArray(Runnable[]::new);

        @Override
        protected void register(int index) {
            mailbox.after(rig.queue, tasks[index]);
            if (index == BATCH - 1) {
                // This puts the marker in.
                mailbox.drain();
            }
        }
    }

    /** Tasks, with no event. */
    public static final class Tasks extends Workload {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable[] tasks =
                IntStream.range(0, BATCH).<Runnable>mapToObj(i -> () -> handled(i, true)).toArray(Runnable[]::new);

        @Override
        protected void run() {
            for (Runnable task : tasks) {
                mailbox.execute(task);
            }
            mailbox.drain();
        }
    }

    /** Drains that find {@code bench.pending} events, none of which has ended. */
    public static final class Stalled extends Workload {
        private final Mailbox mailbox = new Mailbox();

        public Stalled() {
            Rig rig = new Rig();
            for (int i = Integer.getInteger("bench.pending"); i > 0; i--) {
                mailbox.onComplete(rig.marker(), (event, status) -> check(1));
            }
        }

        @Override
        protected void run() {
            for (int i = 0; i < BATCH; i++) {
                check(mailbox.drain());
            }
        }

        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    public static final class Tickets extends Deliveries {
        private final long[] tickets = new long[BATCH];

        @Override
        protected void register(int index) {
            tickets[index] = mailbox.track(EVENTS[index]);
        }

        @Override
        protected void deliver() {
            super.deliver();
            for (int i = 0; i < BATCH; i++) {
                heard(i, true, mailbox.status(tickets[i]));
                mailbox.forget(tickets[i]);
            }
        }
    }

    public static final class Future extends Deliveries {
        @Override
        protected void register(int index) {
            Futures.of(EVENTS[index], mailbox).thenAccept(event -> handled(index, event == EVENTS[index]));
        }
    }

    /** Stock handlers of a context that is routed to the mailbox. */
    public static final class Routed extends StockApi {
        private final Mailbox mailbox = new Mailbox();

        public Routed() {
            mailbox.route(rig.context);
        }

        @Override
        protected void deliver() {
            mailbox.drain();
        }
    }
}
