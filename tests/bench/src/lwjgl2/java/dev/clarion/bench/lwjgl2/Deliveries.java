package dev.clarion.bench.lwjgl2;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.lwjgl.opencl.CLEvent;

/** Clarion's ways to bring a completion to the game's thread. */
public abstract class Deliveries extends Events {
    final Mailbox mailbox = new Mailbox();

    @Override
    protected void deliver() {
        mailbox.drain();
    }

    public static final class Handlers extends Deliveries {
        private final List<ObjIntConsumer<CLEvent>> handlers = IntStream.range(0, BATCH)
                .<ObjIntConsumer<CLEvent>>mapToObj(i -> (event, status) -> heard(i, event == EVENTS[i], status))
                .collect(Collectors.toList());

        @Override
        protected void register(int index) {
            mailbox.onComplete(EVENTS[index], handlers.get(index));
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
