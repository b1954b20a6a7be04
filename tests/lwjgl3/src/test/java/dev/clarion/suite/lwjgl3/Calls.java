package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Mailbox;
import dev.clarion.suite.rig.MailboxBinding;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLEventCallback;

/** On LWJGL 3. */
final class Calls implements MailboxBinding {
    private final Raw raw = new Raw();
    private final AtomicLong keys = new AtomicLong();
    private final Map<Long, IntConsumer> handlers = new ConcurrentHashMap<>();
    private final CLEventCallback callback =
            CLEventCallback.create((event, status, key) -> handlers.remove(key).accept(status));

    @Override
    public Object newQueue(boolean isInOrder) {
        return raw.newQueue(isInOrder ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    }

    @Override
    public Object newBuffer(int bytes) {
        return clCreateBuffer(raw.context, CL_MEM_READ_WRITE, bytes, NO_CODE);
    }

    @Override
    public Object newGate() {
        return raw.gate();
    }

    @Override
    public Object transfer(boolean isRead, Object on, Object buffer, ByteBuffer host, Object after, boolean wants) {
        PointerBuffer out = wants ? BufferUtils.createPointerBuffer(1) : null;
        PointerBuffer waits = after == null ? null : BufferUtils.createPointerBuffer(1).put(0, (Long) after);
        check(isRead ? clEnqueueReadBuffer((Long) on, (Long) buffer, false, 0, host, waits, out)
                : clEnqueueWriteBuffer((Long) on, (Long) buffer, false, 0, host, waits, out));
        return wants ? (Object) out.get(0) : null;
    }

    @Override
    public int readAndBlock(Object queue, Object buffer, ByteBuffer host) {
        return clEnqueueReadBuffer((Long) queue, (Long) buffer, true, 0, host, null, null);
    }

    @Override
    public int set(Object gate, int status) {
        return clSetUserEventStatus((Long) gate, status);
    }

    @Override
    public int listen(Object event, IntConsumer handler) {
        long key = keys.incrementAndGet();
        handlers.put(key, handler);
        return clSetEventCallback((Long) event, CL_COMPLETE, callback, key);
    }

    @Override
    public int flush(Object queue) {
        return clFlush((Long) queue);
    }

    @Override
    public int finish(Object queue) {
        return clFinish((Long) queue);
    }

    @Override
    public int await(Object event) {
        return clWaitForEvents((Long) event);
    }

    @Override
    public int status(Object event) {
        return Raw.status((Long) event);
    }

    @Override
    public int releaseEvent(Object event) {
        return clReleaseEvent((Long) event);
    }

    @Override
    public int releaseQueue(Object queue) {
        return clReleaseCommandQueue((Long) queue);
    }

    @Override
    public void after(Mailbox mailbox, Object queue, Runnable task) {
        mailbox.afterQueue((Long) queue, task);
    }

    @Override
    public boolean after(Mailbox mailbox, Object queue, Runnable task, Runnable cleanUp) {
        return mailbox.afterQueue((Long) queue, task, cleanUp);
    }

    @Override
    public void onEnd(Mailbox mailbox, Object event, Runnable handler) {
        mailbox.onEvent((Long) event, (ended, status) -> handler.run());
    }

    @Override
    public boolean onEnd(Mailbox mailbox, Object event, Runnable handler, Runnable cleanUp) {
        return mailbox.onEvent((Long) event, (ended, status) -> handler.run(), cleanUp);
    }

    @Override
    public void close() {
        raw.close();
    }
}
