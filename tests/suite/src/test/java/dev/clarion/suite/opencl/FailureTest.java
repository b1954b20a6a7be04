package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Handlers of failed work get a negative status, whatever the driver passes or keeps quiet about. */
class FailureTest extends OpenCLTest {
    private final Heard<Integer> statuses = new Heard<>();
    private final CLEventCallback record = onEvent((event, status) -> statuses.add(status));

    @ParameterizedTest
    @ValueSource(ints = {CL_SUBMITTED, CL_RUNNING})
    void aHandlerOfAnEarlyStatusIsCalledWhenItsCommandFails(int awaited) {
        Driver.skipOn(Driver.OCLGRIND, "Oclgrind knows only CL_COMPLETE");
        Heard<Integer> calls = new Heard<>();
        CLEvent gate = rig.userEvent();
        check(clSetEventCallback(rig.upload(gate), awaited, onEvent((event, status) -> calls.add(status))));
        rig.fail(gate);
        assertTrue(calls.awaitOne() <= awaited);
    }

    @Test
    void aLateHandlerCanReleaseItsEventAndStillAskAfterIt() {
        Heard<Integer> answers = new Heard<>();
        listen(rig.finishedUpload(), (event, status) -> {
            check(clReleaseEvent(event));
            answers.add(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        });
        assertEquals(CL_COMPLETE, answers.awaitOne());
    }

    @Test
    void aFailedUserEventReportsWhatTheDriverSaysOfIt() {
        CLEvent gate = listen(rig.userEvent(), record);
        rig.fail(gate);
        assertFailures(1);
        assertEquals(gate.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS), statuses.awaitOne());
    }

    @Test
    void failureReachesAChainOfCommands() {
        Driver.assumeFailureSpreads();
        Driver.skipOn(Driver.INTEL, "Intel fails the first command and runs the rest");
        CLEvent gate = rig.userEvent();
        CLEvent last = gate;
        for (int i = 0; i < 5; i++) last = listen(rig.upload(last), record);
        rig.fail(gate);
        assertFailures(5);
    }

    @Test
    void failureReachesACommandThatTheGameReleased() {
        CLEvent gate = rig.userEvent();
        check(clReleaseEvent(listen(rig.upload(gate), record)));
        rig.fail(gate);
        assertFailures(1);
    }

    @Test
    void aHandlerRegisteredAfterTheFailureHearsOfIt() {
        Driver.skipOn(Driver.CLOVER, "Clover refuses a callback on a failed event");
        CLEvent gate = rig.userEvent();
        rig.fail(gate);
        listen(gate, record);
        assertFailures(1);
    }

    @Test
    void failureSparesUnrelatedWork() {
        CLEvent healthy = listen(rig.userEvent(), record);
        rig.fail(listen(rig.userEvent(), record));
        assertTrue(statuses.take(1).get(0) < 0);
        rig.open(healthy);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void aUserEventReleasedUnsetFails() {
        check(clReleaseEvent(listen(rig.userEvent(), record)));
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, statuses.awaitOne());
    }

    @Test
    void aUserEventThatIsStillRetainedIsNotAbandoned() {
        CLEvent gate = listen(rig.userEvent(), record);
        check(clRetainEvent(gate));
        check(clReleaseEvent(gate));
        rig.open(gate);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void workBehindAnAbandonedEventFailsWhereTheDriverWouldOtherwiseHang() {
        assumeTrue(Driver.is(Driver.INTEL, Driver.NVIDIA), "other drivers leave such work pending");
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 2; i++) listen(rig.upload(gate), record);
        rig.close();
        assertFailures(2);
    }

    @Test
    void healthyWorkStillCompletesAfterItsContextIsReleased() {
        for (int i = 0; i < 200; i++) listen(rig.upload(null), record);
        Rig.flush(rig.queue);
        rig.close();
        assertEquals(nCopies(200, CL_COMPLETE), statuses.await(200));
    }

    @Test
    void aContextCanBeReleasedWhileOneOfAnEventsHandlersIsBlocked() {
        Driver.assumeThreads();
        Driver.skipOn(Driver.NVIDIA, "NVIDIA's own release waits for callbacks");
        CountDownLatch released = new CountDownLatch(1);
        CLEvent gate = rig.userEvent();
        CLEvent upload = rig.upload(gate);
        for (int i = 0; i < 2; i++) {
            listen(upload, (event, status) -> {
                statuses.add(status);
                Await.latch(released);
            });
        }
        rig.openAndFlush(gate);
        Await.until("the first handler", () -> statuses.size() > 0);
        rig.close();
        released.countDown();
        assertEquals(nCopies(2, CL_COMPLETE), statuses.await(2));
    }

    private void assertFailures(int count) {
        for (int status : statuses.await(count)) assertTrue(status < 0, "statuses " + statuses.soFar());
        awaitFreed(Kind.EVENT);
        assertEquals(count, statuses.size());
    }

    @Test
    void aBlockedHandlerOfFailedWorkDoesNotKeepOtherFailuresFromAMailbox() {
        Driver.onlyOn(Driver.POCL, "only a silent driver leaves failures to Clarion's threads");
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(1);
        rig.fail(listen(rig.userEvent(), () -> {
            entered.countDown();
            Await.latch(done);
        }));
        Await.latch(entered);
        try (Mailbox mailbox = new Mailbox()) {
            CLEvent second = rig.userEvent();
            mailbox.onComplete(second, (event, status) -> assertTrue(status < 0));
            rig.fail(second);
            Await.drained(1, mailbox);
        } finally {
            done.countDown();
        }
    }
}
