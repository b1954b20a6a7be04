package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.nCopies;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.Call;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Stock;
import dev.clarion.suite.rig.Threads;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Clarion touches a driver only where that is known to be safe and needed. */
class QuirksTest extends ScriptedTest {
    private final Heard<Integer> statuses = new Heard<>();
    private final CLEventCallback record = onEvent((event, status) -> statuses.add(status));

    @BeforeEach
    void countCalls() {
        Setting.COUNTS_CALLS.on();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = {"POCL_7", "NVIDIA"})
    void noStatusIsAskedForInsideACallback(Pose pose) {
        long before = Call.STATUS_QUERY_IN_CALLBACK.count();
        Rig mine = rigOn(pose);
        CLEvent gate = listen(mine.userEvent(), (event, status) -> statuses.add(status + clReleaseEvent(event)));
        listen(mine.upload(gate), record);
        mine.open(gate);
        listen(mine.finishedUpload(), record);
        assertEquals(nCopies(3, CL_COMPLETE), statuses.await(3));
        assertEquals(before, Call.STATUS_QUERY_IN_CALLBACK.count());
    }

    @Test
    void aSecondFiringAsksNothing() {
        long before = Call.STATUS_QUERY.count();
        Setting.EXTRA_FIRINGS.set(1);
        listen(Markers.marker(rigOn(Pose.POCL_7).queue), record);
        complete();
        assertEquals(before + 1, Call.STATUS_QUERY.count());
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void aDriverThatNobodyHasTriedSeesNoCallOfClarions() {
        long before = Call.STATUS_QUERY.count();
        CLEvent marker = Markers.marker(rig.queue);
        int references = marker.getInfoInt(CL_EVENT_REFERENCE_COUNT);
        listen(marker, record);
        assertEquals(references, marker.getInfoInt(CL_EVENT_REFERENCE_COUNT));
        Await.elapsed(TimeUnit.MILLISECONDS.toNanos(300));
        complete();
        assertEquals(CL_COMPLETE, statuses.awaitOne());
        assertEquals(before, Call.STATUS_QUERY.count());
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerThatIsRegisteredAfterAFailureHearsOfIt(Pose pose) {
        CLEvent upload = rigOn(pose).upload(null);
        DriverThreads.inline().finish(CL_OUT_OF_RESOURCES);
        listen(upload, record);
        assertEquals(CL_OUT_OF_RESOURCES, statuses.awaitOne());
    }

    @Test
    void onOpenCLOn12AHandlerCanQueryAnEventThatOnlyClarionKeeps() {
        Setting.EXTRA_FIRINGS.set(1);
        Markers.each(rigOn(Pose.OPENCL_ON_12).queue, 100, (marker, index) -> listen(
                marker, (event, status) -> statuses.add(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS))));
        complete();
        assertEquals(nCopies(100, CL_COMPLETE), statuses.soFar());
    }

    @Test
    void onOpenCLOn12AStaleCallbackDoesNotTouchItsEvent() {
        long before = Call.STATUS_QUERY_IN_CALLBACK.count();
        CLCommandQueue queue = rigOn(Pose.OPENCL_ON_12).newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        try (Mailbox mailbox = new Mailbox()) {
            Markers.each(queue, 100, (marker, index) -> mailbox.forget(mailbox.track(marker)));
        }
        complete();
        assertEquals(before, Call.STATUS_QUERY_IN_CALLBACK.count());
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerHearsOnceOfAUserEventThatIsReleasedUnset(Pose pose) {
        check(clReleaseEvent(listen(rigOn(pose).userEvent(), record)));
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, statuses.awaitOne());
    }

    @Test
    void onAmdWorkBehindAnAbandonedEventIsFailedSoThatItsQueuesCanEnd() throws Exception {
        Rig amd = rigOn(Pose.AMD);
        CLEvent first = listen(amd.upload(amd.userEvent()), record);
        CLCommandQueue behind = amd.newQueue(0);
        listen(amd.upload(behind, first), record);
        Await.result(Threads.start(amd::close));
        assertEquals(nCopies(2, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), statuses.await(2));
    }

    @Test
    void onAmdTheReleaseOfAnUnrelatedQueueFailsNothing() {
        Rig amd = rigOn(Pose.AMD);
        CLEvent gate = amd.userEvent();
        long raw = gate.getPointer();
        listen(amd.upload(gate), record);
        check(Stock.raw("CL10", "clRetainEvent", raw));
        check(clReleaseEvent(gate));
        CLCommandQueue unrelated = amd.newQueue(0);
        amd.upload(unrelated, null);
        check(clReleaseCommandQueue(unrelated));

        check(Stock.raw("CL11", "clSetUserEventStatus", raw, CL_COMPLETE));
        check(Stock.raw("CL10", "clReleaseEvent", raw));
        complete();
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void onRusticlAllDeviceTypesAreFound() {
        Pose.RUSTICL.take();
        assertEquals(singletonList(rig.device), rig.platform.getDevices(CL_DEVICE_TYPE_ALL));
    }
}
