package dev.clarion.bench.lwjgl3;

import dev.clarion.EventHandler;
import dev.clarion.Mailbox;
import dev.clarion.bench.trial.EventLoop;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLEventCallbackI;

/** Event callbacks on LWJGL 3. */
public abstract class Events extends EventLoop {
    final long[] events = new long[BATCH];
    final CLEventCallbackI[] handlers = new CLEventCallbackI[BATCH];
    final Rig rig = new Rig();

    Events() {
        Arrays.setAll(handlers, i -> (event, status, data) -> heard(i, event == events[i], status));
    }

    @Override
    protected final void create(int index) {
        check(CL12.clEnqueueMarkerWithWaitList(rig.queue, null, rig.id));
        events[index] = rig.id.get(0);
    }

    @Override
    protected final void release(int index) {
        check(CL10.clReleaseEvent(events[index]));
    }

    /** As usually written: a native callback for each registration, freed once it has run. */
    public static final class Usual extends Events {
        private final CLEventCallback[] callbacks = new CLEventCallback[BATCH];

        @Override
        protected void register(int index) {
            callbacks[index] = CLEventCallback.create(handlers[index]);
            check(CL11.clSetEventCallback(events[index], CL10.CL_COMPLETE, callbacks[index], 0));
        }

        @Override
        protected void deliver() {
            super.deliver();
            for (CLEventCallback callback : callbacks) {
                callback.free();
            }
        }
    }

    /** At its best: one native callback, and a table that one thread fills, with no lock and no need to grow. */
    public static final class Shared extends Events {
        private static final int MASK = 2 * Integer.highestOneBit(BATCH) - 1;
        private static final AtomicReferenceArray<CLEventCallbackI> SLOTS = new AtomicReferenceArray<>(MASK + 1);

        private final long callback = CLEventCallback.create((event, status, slot) -> {
            CLEventCallbackI handler = SLOTS.get((int) slot);
            SLOTS.lazySet((int) slot, null);
            handler.invoke(event, status, 0);
        }).address();
        private int slot;

        @Override
        protected void register(int index) {
            do {
                slot = (slot + 1) & MASK;
            } while (SLOTS.get(slot) != null);
            SLOTS.lazySet(slot, handlers[index]);
            check(CL11.nclSetEventCallback(events[index], CL10.CL_COMPLETE, callback, slot));
        }
    }

    /** Clarion's mailbox, on raw handles. */
    public static final class InMailbox extends Events {
        private final Mailbox mailbox = new Mailbox();
        private final EventHandler[] own = new EventHandler[BATCH];

        public InMailbox() {
            Arrays.setAll(own, i -> (event, status) -> heard(i, event == events[i], status));
        }

        @Override
        protected void register(int index) {
            mailbox.onEvent(events[index], own[index]);
        }

        @Override
        protected void deliver() {
            mailbox.drain();
        }
    }

    /** Tasks that wait for the queue. Its commands have events all the same, so that the driver's work is equal. */
    public static final class After extends Events {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable[] tasks = new Runnable[BATCH];

        public After() {
            Arrays.setAll(tasks, i -> () -> handled(i, true));
        }

        @Override
        protected void register(int index) {
            mailbox.afterQueue(rig.queue, tasks[index]);
            if (index == BATCH - 1) {
                // This puts the marker in.
                mailbox.drain();
            }
        }

        @Override
        protected void deliver() {
            mailbox.drain();
        }
    }

    /** The limit: a loop written by hand that asks after the oldest event, with no thought for other threads. */
    public static final class Polling extends Events {
        private final CLEventCallbackI[] waiting = new CLEventCallbackI[BATCH];
        private final IntBuffer status = BufferUtils.createIntBuffer(1);

        @Override
        protected void register(int index) {
            waiting[index] = handlers[index];
        }

        @Override
        protected void deliver() {
            for (int i = 0; i < BATCH; i++) {
                check(CL10.clGetEventInfo(events[i], CL10.CL_EVENT_COMMAND_EXECUTION_STATUS, status, null));
                if (status.get(0) > CL10.CL_COMPLETE) {
                    return;
                }
                waiting[i].invoke(events[i], status.get(0), 0);
                waiting[i] = null;
            }
        }
    }
}
