package dev.clarion.suite.rig;

import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/** The calls of {@link RandomTraffic}, in one context, on either LWJGL. Objects are whatever that has; null is none. */
public interface Binding {
    Object newQueue(boolean isInOrder);

    Object newBuffer(int bytes);

    Object newGate();

    /** Returns the event, if it is wanted. */
    Object transfer(boolean isRead, Object queue, Object buffer, ByteBuffer host, Object after, boolean wantsEvent);

    int readAndBlock(Object queue, Object buffer, ByteBuffer host);

    int set(Object gate, int status);

    int listen(Object event, IntConsumer handler);

    int flush(Object queue);

    int finish(Object queue);

    int await(Object event);

    int status(Object event);

    int releaseEvent(Object event);

    int releaseQueue(Object queue);
}
