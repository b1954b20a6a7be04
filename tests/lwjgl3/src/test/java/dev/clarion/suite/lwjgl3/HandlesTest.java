package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.EventTimes;
import dev.clarion.HandleFailure;
import dev.clarion.Handles;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Futures, builds and questions on raw handles. */
class HandlesTest extends RawTest {
    private <T> T await(CompletableFuture<T> future) throws Exception {
        return mailbox.await(future, Await.LIMIT_SECONDS, TimeUnit.SECONDS);
    }

    @Test
    void futuresCompleteOnAnyExecutorWithTheirEventsAlive() throws Exception {
        long[] events = {raw.upload(), raw.upload()};
        CompletableFuture<Integer> one = Handles.future(events[0], mailbox).thenApply(Raw::status);
        CompletableFuture<long[]> both = Handles.allOf(events, Runnable::run);
        check(clReleaseEvent(events[0]) | clReleaseEvent(events[1]) | clFinish(raw.queue));
        assertEquals(CL_COMPLETE, await(one));
        assertArrayEquals(events, Await.result(both));
    }

    @Test
    void aFailureHasItsCodeAndName() {
        long gate = raw.gate();
        CompletableFuture<Long> future = Handles.future(gate, Runnable::run);
        raw.fail(gate);
        HandleFailure failure = Await.failure(HandleFailure.class, future);
        assertEquals(FAILURE + " CL_OUT_OF_RESOURCES", failure.code() + " " + failure.errorName());
    }

    @Test
    void aBuildGivesItsProgramOrItsLog() throws Exception {
        Driver.assumeCompiler();
        long good = raw.program(SOURCE);
        assertEquals(good, await(Handles.build(good, "-DUNUSED", mailbox)));
        check(clReleaseKernel(clCreateKernel(good, "mark", NO_CODE)) | clReleaseProgram(good));
        long bad = raw.program("#error not a kernel");
        CompletableFuture<Long> failed = Handles.build(bad, null, Runnable::run);
        check(clReleaseProgram(bad));
        assertTrue(Await.failure(HandleFailure.class, failed).logs().get(raw.device).contains("not a kernel"));
    }

    @Test
    void anObjectIsKeptUntilItsEventHasEnded() {
        Driver.assumeThreads();
        long gate = raw.gate();
        long event = raw.upload(raw.queue, gate);
        Handles.keepAlive(event, census.watch(new Object()));
        check(clReleaseEvent(event));
        assertEquals(1, census.survivors());
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        flush(raw.queue);
        census.assertCollected();
    }

    @Test
    void aQueueSaysWhatItWasMadeWithAndItsEventsHaveTimes() {
        Driver.assumeDeviceTimes();
        long queue = raw.newQueue(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        assertTrue(Handles.isOutOfOrder(queue) && Handles.isProfilingEnabled(queue));
        assertFalse(Handles.isOutOfOrder(raw.queue) || Handles.isProfilingEnabled(raw.queue));
        long[] events = {raw.upload(queue, 0), raw.upload()};
        check(clFinish(queue) | clFinish(raw.queue));
        EventTimes times = Handles.times(events[0]);
        assertTrue(times.ended() >= times.started() && times.started() > 0);
        assertTrue(Handles.times(events[1]).toString().contains("no profiling"));
        check(clReleaseCommandQueue(queue));
    }
}
