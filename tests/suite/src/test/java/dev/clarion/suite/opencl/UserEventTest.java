package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.emptyList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Stock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** A user event is failed only once nobody can set it, and outlives the calls that use it. */
class UserEventTest extends OpenCLTest {
    private final Heard<Integer> statuses = new Heard<>();
    private final CLEventCallback record = onEvent((event, status) -> statuses.add(status));

    @Test
    void nativeCodeMaySetItLongAfterTheGameHasReleasedItAndAnotherQueue() {
        CLEvent gate = listen(rig.userEvent(), record);
        listen(rig.upload(gate), record);
        long raw = handToNativeCode(gate);
        check(clReleaseCommandQueue(rig.newQueue(0)));
        Await.longerThanAnyTimer();
        assertEquals(emptyList(), statuses.soFar());

        check(Stock.raw("CL11", "clSetUserEventStatus", raw, CL_COMPLETE));
        check(clFinish(rig.queue));
        assertEquals(nCopies(2, CL_COMPLETE), statuses.await(2));
        check(Stock.raw("CL10", "clReleaseEvent", raw));
    }

    @Test
    void itFailsOnceNativeCodeHasReleasedItToo() {
        long raw = handToNativeCode(listen(rig.userEvent(), record));
        rig.close();
        assertEquals(emptyList(), statuses.soFar());
        check(Stock.raw("CL10", "clReleaseEvent", raw));
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, statuses.awaitOne());
    }

    @ParameterizedTest(name = "set before the registration: {0}")
    @ValueSource(booleans = {false, true})
    void itsHandlerMayReleaseIt(boolean isLate) {
        for (int round = 0; round < 500; round++) {
            CLEvent mine = rig.userEvent();
            if (isLate) check(clSetUserEventStatus(mine, CL_COMPLETE));
            listen(mine, (event, status) -> statuses.add(status + clReleaseEvent(event)));
            if (!isLate) check(clSetUserEventStatus(mine, CL_COMPLETE));
        }
        assertEquals(nCopies(500, CL_COMPLETE), statuses.await(500));
    }

    @Test
    void aHandlerForAStatusThatItSkipsDoesNotKeepIt() {
        assumeTrue(Driver.is(Driver.POCL, Driver.POCL7, Driver.RUSTICL), "other drivers skip no status");
        CLEvent gate = rig.userEvent();
        check(clSetEventCallback(gate, CL_RUNNING, record));
        rig.open(gate);
        assertEquals(1, gate.getInfoInt(CL_EVENT_REFERENCE_COUNT));
        rig.close();
        awaitFreed(Kind.EVENT);
        assertEquals(emptyList(), statuses.soFar());
    }

    @Test
    void aRefusedStatusLeavesItUnset() {
        CLEvent gate = listen(rig.userEvent(), record);
        assertEquals(Driver.is(Driver.NVIDIA) ? 0 : CL_INVALID_VALUE, clSetUserEventStatus(gate, CL_RUNNING));
        check(clReleaseEvent(gate));
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, statuses.awaitOne());
    }

    private static long handToNativeCode(CLEvent event) {
        long raw = event.getPointer();
        check(Stock.raw("CL10", "clRetainEvent", raw));
        check(clReleaseEvent(event));
        return raw;
    }
}
