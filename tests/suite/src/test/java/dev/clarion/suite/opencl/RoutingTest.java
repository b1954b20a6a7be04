package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Rig;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.LWJGLUtil;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;

/** Stock handlers of a routed context run inside the mailbox's drain. */
class RoutingTest extends MailboxFixture {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NATIVE_KERNEL")
    void eachKindIsRouted(OneShot shot) {
        mailbox.route(rig.context);
        shot.provoke(rig, census, this::noteThread);
        awaitBacklog(1);
        assertEquals(0, threads.size());
        assertEquals(1, mailbox.drain());
        assertRanHere(1);
        census.assertCollected();
    }

    @Test
    void aNativeKernelStaysWithTheDriver() {
        mailbox.route(rig.context);
        OneShot.NATIVE_KERNEL.provoke(rig, census, this::noteThread);
        threads.awaitOne();
        assertEquals(0, mailbox.drain());
    }

    @Test
    void handlersThatWereAlreadyPendingAreRouted() {
        CLEvent gate = rig.userEvent();
        CLMem buffer = rig.buffer(64);
        listen(rig.upload(gate), this::noteThread);
        check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> noteThread())));
        mailbox.route(rig.context);
        rig.openAndFlush(gate);
        check(clReleaseMemObject(buffer));
        Await.drained(2, mailbox);
        assertRanHere(2);
    }

    @Test
    void aRoutedLinkHandlerGetsItsProgram() {
        Heard<CLProgram> programs = new Heard<>();
        mailbox.route(rig.context);
        CLProgram linked = rig.link(GOOD_SOURCE, onLink(programs::add));
        Await.drained(1, mailbox);
        assertSame(linked, programs.awaitOne());
    }

    @Test
    void whatArrivedSurvivesTheContext() {
        mailbox.route(rig.context);
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        check(clSetMemObjectDestructorCallback(rig.buffer(64), onDestroy(at -> noteThread())));
        rig.close();
        Await.drained(2, mailbox);
        assertRanHere(2);
    }

    @Test
    void otherContextsAreLeftAlone() {
        mailbox.route(rig.context);
        try (Rig other = new Rig()) {
            OneShot.COMMAND.provoke(other, census, this::noteThread);
            threads.awaitOne();
        }
        assertEquals(0, mailbox.drain());
    }

    @Test
    void theLatestRouteWinsButOnCompleteKeepsItsMailbox() {
        try (Mailbox later = new Mailbox()) {
            mailbox.route(rig.context);
            later.route(rig.context);
            arrive(2, this::noteThread);
            OneShot.COMMAND.provoke(rig, census, this::noteThread);
            Await.drained(1, later);
            assertEquals(2, mailbox.drain());
        }
        assertRanHere(3);
    }

    @Test
    void closingTheMailboxEndsTheRoute() {
        mailbox.route(rig.context);
        mailbox.close();
        try (Mailbox successor = new Mailbox()) {
            OneShot.COMMAND.provoke(rig, census, this::noteThread);
            threads.awaitOne();
            assertEquals(0, successor.drain());
        }
    }

    @Test
    void aBuildHandlerCanQueryAProgramThatWasReleasedBeforeTheDrain() {
        assumeFalse(LWJGLUtil.DEBUG, "LWJGL then refuses a released program");
        mailbox.route(rig.context);
        Heard<Integer> statuses = new Heard<>();
        CLProgram program = rig.program(GOOD_SOURCE);
        check(clBuildProgram(program, rig.device, "", onBuild(built -> {
            statuses.add(built.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS));
            statuses.add(built.getInfoInt(CL_PROGRAM_REFERENCE_COUNT));
        })));
        check(clReleaseProgram(program));
        Await.drained(1, mailbox);
        assertEquals(Arrays.asList(CL_BUILD_SUCCESS, 1), statuses.soFar());
    }
}
