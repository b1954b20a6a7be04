package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Handlers;
import dev.clarion.suite.rig.MailboxBinding;
import dev.clarion.suite.rig.Rig;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** On LWJGL 2. Stock's registries are not thread-safe, so all that changes the context's is synchronized. */
final class Calls implements MailboxBinding {
    private final Rig rig = new Rig();

    @Override
    public synchronized Object newQueue(boolean isInOrder) {
        return rig.newQueue(isInOrder ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    }

    @Override
    public Object newBuffer(int bytes) {
        return rig.buffer(bytes);
    }

    @Override
    public synchronized Object newGate() {
        return rig.userEvent();
    }

    @Override
    public Object transfer(boolean isRead, Object on, Object buffer, ByteBuffer host, Object after, boolean wants) {
        CLCommandQueue queue = (CLCommandQueue) on;
        PointerBuffer out = wants ? PointerBuffer.allocateDirect(1) : null;
        check(isRead ? clEnqueueReadBuffer(queue, (CLMem) buffer, CL_FALSE, 0, host, list((CLEvent) after), out)
                : clEnqueueWriteBuffer(queue, (CLMem) buffer, CL_FALSE, 0, host, list((CLEvent) after), out));
        return wants ? queue.getCLEvent(out.get(0)) : null;
    }

    @Override
    public int readAndBlock(Object queue, Object buffer, ByteBuffer host) {
        return clEnqueueReadBuffer((CLCommandQueue) queue, (CLMem) buffer, CL_TRUE, 0, host, null, null);
    }

    @Override
    public int set(Object gate, int status) {
        return clSetUserEventStatus((CLEvent) gate, status);
    }

    @Override
    public int listen(Object event, IntConsumer handler) {
        return clSetEventCallback((CLEvent) event, CL_COMPLETE, Handlers.onEvent((any, it) -> handler.accept(it)));
    }

    @Override
    public int flush(Object queue) {
        return clFlush((CLCommandQueue) queue);
    }

    @Override
    public int finish(Object queue) {
        return clFinish((CLCommandQueue) queue);
    }

    @Override
    public int await(Object event) {
        return clWaitForEvents((CLEvent) event);
    }

    @Override
    public int status(Object event) {
        return ((CLEvent) event).getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS);
    }

    @Override
    public synchronized int releaseEvent(Object event) {
        return clReleaseEvent((CLEvent) event);
    }

    @Override
    public synchronized int releaseQueue(Object queue) {
        return clReleaseCommandQueue((CLCommandQueue) queue);
    }

    @Override
    public void after(Mailbox mailbox, Object queue, Runnable task) {
        mailbox.after((CLCommandQueue) queue, task);
    }

    @Override
    public boolean after(Mailbox mailbox, Object queue, Runnable task, Runnable cleanUp) {
        return mailbox.after((CLCommandQueue) queue, task, cleanUp);
    }

    @Override
    public void onEnd(Mailbox mailbox, Object event, Runnable handler) {
        mailbox.onComplete((CLEvent) event, (ended, status) -> handler.run());
    }

    @Override
    public boolean onEnd(Mailbox mailbox, Object event, Runnable handler, Runnable cleanUp) {
        return mailbox.onComplete((CLEvent) event, (ended, status) -> handler.run(), cleanUp);
    }

    @Override
    public void close() {
        rig.close();
    }
}
