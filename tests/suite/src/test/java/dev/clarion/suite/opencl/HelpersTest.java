package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.EventTimes;
import dev.clarion.Queues;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OpenCLTest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;

/** Questions about queues and events. */
class HelpersTest extends OpenCLTest {
    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aQueueTellsItsPropertiesUntilItIsReleased(boolean outOfOrder, boolean profiling) {
        CLCommandQueue queue = rig.newQueue((outOfOrder ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0)
                | (profiling ? CL_QUEUE_PROFILING_ENABLE : 0));
        assumeTrue(queue.isValid(), "the device has no such queue");
        assertEquals(outOfOrder, Queues.isOutOfOrder(queue));
        assertEquals(profiling, Queues.isProfilingEnabled(queue));
        check(clReleaseCommandQueue(queue));
        assertFalse(Queues.isOutOfOrder(queue));
        assertFalse(Queues.isProfilingEnabled(queue));
    }

    @Test
    void aNullQueueHasNeitherProperty() {
        assertFalse(Queues.isOutOfOrder(null));
        assertFalse(Queues.isProfilingEnabled(null));
    }

    @Test
    void timesAreTheDriversAndOutliveTheEvent() {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver keeps no times");
        CLCommandQueue queue = rig.newQueue(CL_QUEUE_PROFILING_ENABLE);
        CLEvent upload = rig.upload(queue, null);
        check(clFinish(queue));
        long[] expected = IntStream.rangeClosed(CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_END)
                .mapToLong(upload::getProfilingInfoLong).toArray();
        EventTimes times = EventTimes.of(upload);
        check(clReleaseEvent(upload));
        assertEquals(CL_COMPLETE, times.status());
        assertTrue(times.hasTimes());
        assertArrayEquals(expected, new long[] {times.queued(), times.submitted(), times.started(), times.ended()});
    }

    @Test
    void missingTimesSayWhy() {
        assertNoTimes(rig.finishedUpload(), "CL_QUEUE_PROFILING_ENABLE");
        CLEvent gate = rig.userEvent();
        CLCommandQueue queue = rig.newQueue(CL_QUEUE_PROFILING_ENABLE);
        assertNoTimes(rig.upload(queue, gate), "complete");
        rig.open(gate);
        check(clFinish(queue));
        assertNoTimes(gate, "user event");
    }

    private static void assertNoTimes(CLEvent event, String reason) {
        EventTimes times = EventTimes.of(event);
        assertEquals(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS), times.status());
        assertFalse(times.hasTimes());
        for (Executable time : new Executable[] {times::queued, times::submitted, times::started, times::ended}) {
            assertMentions(assertThrows(IllegalStateException.class, time).getMessage(), reason);
        }
    }
}
