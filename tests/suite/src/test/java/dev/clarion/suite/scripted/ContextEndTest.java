package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.nCopies;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.EventTimes;
import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.driver.DriverObject;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;

/** With no work running, a context has ended by the time that the game's clReleaseContext returns. */
class ContextEndTest extends ScriptedTest {
    private final Heard<Integer> statuses = new Heard<>();

    @ParameterizedTest
    @EnumSource
    void whateverWaitsInAMailbox(Pose pose) throws Exception {
        for (int openCL3 = 0; openCL3 <= 1; openCL3++) {
            Setting.OPENCL_3.set(openCL3);
            try (Mailbox mailbox = new Mailbox()) {
                Rig mine = rigOn(pose);
                mailbox.route(mine.context);
                CLEvent upload = mine.upload(null);
                listen(upload, (event, status) -> statuses.add(EventTimes.of(event).status()));
                mailbox.onComplete(upload, (event, status) -> statuses.add(status));
                mailbox.onComplete(mine.userEvent(), (event, status) -> statuses.add(status < 0 ? 0 : 1));
                check(clBuildProgram(mine.program(GOOD_SOURCE), mine.device, "", onBuild(
                        built -> statuses.add(built.getBuildInfoInt(mine.device, CL_PROGRAM_BUILD_STATUS)))));
                long ticket = mailbox.track(upload);
                Future<?> future = Futures.allOf(singleton(upload), mailbox);
                complete();

                assertEndsAtOnce(mine);
                Await.drained(5, mailbox);
                assertEquals(nCopies(4, 0), statuses.take(4));
                assertEquals(singletonList(upload), Await.result(future));
                assertEquals(CL_COMPLETE, mailbox.status(ticket));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POCL_3", "NVIDIA"})
    void thoughAFailureIsYetToBeHeard(Pose pose) {
        Rig mine = rigOn(pose);
        listen(mine.upload(null), (event, status) -> statuses.add(status));
        DriverThreads.inline().finish(CL_OUT_OF_RESOURCES);
        assertEndsAtOnce(mine);
        assertEquals(CL_OUT_OF_RESOURCES, statuses.awaitOne());
    }

    @Test
    void thoughAHandlerIsStillRunningOnClarionsThread() {
        CountDownLatch released = new CountDownLatch(1);
        Rig mine = rigOn(Pose.POCL_3);
        mine.fail(listen(mine.userEvent(), (event, status) -> {
            statuses.add(status);
            Await.latch(released);
            statuses.add(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        }));
        statuses.awaitOne();
        assertEndsAtOnce(mine);
        released.countDown();
        assertEquals(nCopies(2, FAILURE), statuses.await(2));
    }

    private static void assertEndsAtOnce(Rig mine) {
        int before = DriverObject.CONTEXT.alive();
        mine.close();
        assertEquals(before - 1, DriverObject.CONTEXT.alive());
    }
}
