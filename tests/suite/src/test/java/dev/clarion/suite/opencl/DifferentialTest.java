package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.suite.rig.Binding;
import dev.clarion.suite.rig.Comparison;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Handlers;
import dev.clarion.suite.rig.RandomProgram;
import dev.clarion.suite.rig.RandomTraffic;
import dev.clarion.suite.rig.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** Random legal programs do the same on stock LWJGL and under the agent, and the driver gets the same commands. */
class DifferentialTest {
    @Test
    void handlersOfEveryKind() throws IOException {
        assumeTrue(Driver.is(Driver.POCL, Driver.POCL7, Driver.NVIDIA), "stock does not survive the other drivers");
        Comparison.assertAgree(RandomProgram.class, true);
    }

    @ParameterizedTest(name = "with handlers: {0}")
    @ValueSource(booleans = {false, true})
    void transfersOnSeveralThreads(boolean hasHandlers) throws IOException {
        Comparison.assertAgree(Traffic.class, hasHandlers);
    }

    /** Stock's registries are not thread-safe, so all that changes the context's is synchronized. */
    static final class Traffic implements Binding {
        private final Rig rig = new Rig();

        public static void main(String[] arguments) throws Exception {
            RandomTraffic.run(new Traffic(), arguments);
        }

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
    }
}
