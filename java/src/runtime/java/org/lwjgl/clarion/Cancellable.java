package org.lwjgl.clarion;

import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;

/** A handler or a task that must hear of it when its mailbox cancels it, as a future's must. */
public final class Cancellable implements ObjIntConsumer<Object>, Runnable {
    /** What the timeline calls it. */
    final String name = Labels.ofFuture();

    private final ObjIntConsumer<Object> handler;
    private final Runnable onCancel;

    public Cancellable(ObjIntConsumer<Object> handler, Runnable onCancel) {
        this.handler = handler;
        this.onCancel = onCancel;
    }

    @Override
    public void accept(Object event, int status) {
        handler.accept(event, status);
    }

    @Override
    public void run() {
        handler.accept(null, 0);
    }

    /** Tells a handler or a task, if it wants to know. */
    static void cancel(Object handler) {
        try {
            if (handler instanceof Cancellable) {
                ((Cancellable) handler).onCancel.run();
            } else if (handler instanceof Future) {
                ((Future<?>) handler).cancel(false);
            }
        } catch (Throwable thrown) {
            Uncaught.reportQuietly(thrown);
        }
    }
}
