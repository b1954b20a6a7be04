package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Bare;
import dev.clarion.bench.trial.EventLoop;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Event callbacks on LWJGL 2, and the limits. */
public abstract class Events extends EventLoop {
    static final CLEvent[] EVENTS = new CLEvent[BATCH];

    final Rig rig = new Rig();

    @Override
    protected final void create(int index) {
        EVENTS[index] = rig.event(index);
    }

    @Override
    protected void release(int index) {
        check(CL10.clReleaseEvent(EVENTS[index]));
    }

    /** The same loop, in which the driver only completes the events. */
    public static final class NoCallback extends Events {
        @Override
        protected void register(int index) {}

        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    /** One call down to register a native function that does nothing: the driver's share of every other figure. */
    public static final class NativeCallback extends Events {
        private final long function = Bare.nothing();

        @Override
        protected void register(int index) {
            check(Bare.register(EVENTS[index].getPointer(), function, index));
        }

        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    /** One call down to register and one call up, with nothing to look up or free. */
    public static final class BareUpcall extends Events {
        private final long function;

        public BareUpcall() throws ReflectiveOperationException {
            function = Boolean.getBoolean("bench.ffm") ? Bare.ffm(BareUpcall.class) : Bare.jni(BareUpcall.class);
        }

        public static void fired(long event, int status, long index) {
            heard((int) index, true, status);
        }

        @Override
        protected void register(int index) {
            check(Bare.register(EVENTS[index].getPointer(), function, index));
        }
    }

    /** An unmodified game: stock without the agent, and Clarion with it. */
    public static class StockApi extends Events {
        private final CLEventCallback[] handlers = new CLEventCallback[BATCH];

        public StockApi() {
            // No lambda: start-up is measured on this class, and the first one costs a JVM tens of milliseconds.
            for (int i = 0; i < BATCH; i++) {
                handlers[i] = new Handler(i);
            }
        }

        @Override
        protected final void register(int index) {
            check(CL11.clSetEventCallback(EVENTS[index], CL10.CL_COMPLETE, handlers[index]));
        }
    }

    private static final class Handler extends CLEventCallback {
        private final int index;

        Handler(int index) {
            this.index = index;
        }

        @Override
        protected void handleMessage(CLEvent event, int status) {
            heard(index, event == EVENTS[index], status);
        }
    }
}
