package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.BuildFailure;
import dev.clarion.EventTimes;
import dev.clarion.Futures;
import dev.clarion.Kind;
import dev.clarion.OpenCLFailure;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;

/** Futures of events and builds complete on the executor that the game chose, and never stay pending. */
class FuturesTest extends MailboxFixture {
    private static final Executor DIRECT = Runnable::run;

    @Test
    void anEventCompletesInsideTheDrain() {
        CLEvent gate = rig.userEvent();
        CLEvent upload = rig.upload(gate);
        CompletableFuture<CLEvent> future = Futures.of(upload, mailbox);
        future.thenRun(this::noteThread);
        rig.openAndFlush(gate);
        awaitBacklog(1);
        assertFalse(future.isDone());
        mailbox.drain();
        assertSame(upload, future.getNow(null));
        assertRanHere(1);
    }

    @Test
    void anEventCompletesOnAnyExecutor() {
        Heard<Runnable> tasks = new Heard<>();
        CLEvent finished = rig.finishedUpload();
        CompletableFuture<CLEvent> future = Futures.of(finished, tasks::add);
        Runnable task = tasks.awaitOne();
        assertFalse(future.isDone());
        task.run();
        assertSame(finished, future.getNow(null));
    }

    @Test
    void failureCarriesTheErrorsName() {
        CLEvent gate = rig.userEvent();
        CompletableFuture<CLEvent> future = Futures.of(gate, DIRECT);
        check(clReleaseEvent(gate));
        OpenCLFailure failure = Await.failure(OpenCLFailure.class, future);
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, failure.code());
        assertEquals("CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", failure.errorName());
        assertMentions(failure.getMessage(), failure.errorName());
    }

    @Test
    void allOfKeepsTheOrderGiven() throws Exception {
        List<CLEvent> gates = asList(rig.userEvent(), rig.userEvent(), rig.userEvent());
        CompletableFuture<List<CLEvent>> all = Futures.allOf(gates, mailbox);
        rig.open(gates.get(2));
        rig.open(gates.get(0));
        mailbox.drain();
        assertFalse(all.isDone());
        rig.open(gates.get(1));
        assertEquals(gates, drainUntilDone(all).get());
    }

    @Test
    void allOfWaitsForTheRestAfterAFailure() {
        CLEvent slow = rig.userEvent();
        CLEvent failing = rig.userEvent();
        CompletableFuture<List<CLEvent>> all = Futures.allOf(asList(slow, failing), mailbox);
        rig.fail(failing);
        drainUntilDone(Futures.of(failing, mailbox));
        assertFalse(all.isDone());
        rig.open(slow);
        assertTrue(Await.failure(OpenCLFailure.class, drainUntilDone(all)).code() < 0);
    }

    @Test
    void allOfNothingCompletes() throws Exception {
        assertEquals(emptyList(), drainUntilDone(Futures.allOf(emptyList(), mailbox)).get());
    }

    @Test
    void aBuildCompletesInsideTheDrain() throws Exception {
        CLProgram program = rig.program(GOOD_SOURCE);
        CompletableFuture<CLProgram> future = Futures.build(program, "", mailbox);
        future.thenRun(this::noteThread);
        assertSame(program, drainUntilDone(future).get());
        assertRanHere(1);
        assertEquals(CL_BUILD_SUCCESS, program.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS));
        assertEquals(1, program.getReferenceCount());
    }

    @Test
    void aFailedBuildCarriesTheLogOfEachDevice() {
        Driver.assumeCompiler();
        BuildFailure failure = Await.failure(BuildFailure.class, Futures.build(rig.program(BAD_SOURCE), "", DIRECT));
        assertEquals("CL_BUILD_PROGRAM_FAILURE", failure.errorName());
        assertEquals(singleton(rig.device), failure.logs().keySet());
        assertMentions(failure.logs().get(rig.device), "this is not a kernel");
    }

    @Test
    void aBadBuildOptionFailsTheFuture() {
        Driver.assumeCompiler();
        CompletableFuture<CLProgram> future = Futures.build(rig.program(GOOD_SOURCE), "-no-such-option", DIRECT);
        assertTrue(Await.failure(OpenCLFailure.class, future).code() < 0);
    }

    @Test
    void noneStaysPendingAfterItsContextIsGone() {
        CompletableFuture<CLEvent> never = Futures.of(rig.userEvent(), DIRECT);
        CompletableFuture<CLProgram> build = Futures.build(rig.program(GOOD_SOURCE), "", DIRECT);
        rig.close();
        Await.failure(OpenCLFailure.class, never);
        Await.until("the build to end, one way or the other", build::isDone);
    }

    @Test
    void theyStillCompleteOnAMailboxThatWasClosedBefore() throws Exception {
        mailbox.close();
        CLEvent gate = rig.userEvent();
        CompletableFuture<CLEvent> one = Futures.of(gate, mailbox);
        CompletableFuture<List<CLEvent>> all = Futures.allOf(singleton(gate), mailbox);
        CompletableFuture<CLProgram> build = Futures.build(rig.program(GOOD_SOURCE), "", mailbox);
        rig.open(gate);
        assertSame(gate, Await.result(one));
        assertEquals(singletonList(gate), Await.result(all));
        assertTrue(Await.result(build).isValid());
    }

    @Test
    void theyCompleteWhateverTheExecutorThrows() throws Exception {
        Executor full = task -> {
            throw new OutOfMemoryError("unable to create native thread");
        };
        CLEvent finished = rig.finishedUpload();
        assertSame(finished, Await.result(Futures.of(finished, full)));
        assertEquals(singletonList(finished), Await.result(Futures.allOf(singleton(finished), full)));
        assertTrue(Await.result(Futures.build(rig.program(GOOD_SOURCE), "", full)).isValid());
        uncaught.take(2);
    }

    @Test
    void anExecutorThatWasShutDownLeavesNonePending() {
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();
        Await.until("the future", Futures.of(rig.finishedUpload(), stopped)::isDone);
    }

    private <T> CompletableFuture<T> drainUntilDone(CompletableFuture<T> future) {
        Await.until("the future", () -> {
            mailbox.drain();
            return future.isDone();
        });
        return future;
    }

    @Test
    void releasedEventsCanBeQueriedAsTheirFutureCompletes() throws Exception {
        CLEvent gate = rig.userEvent();
        List<CLEvent> events = asList(rig.finishedUpload(), rig.upload(gate));
        Heard<Runnable> later = new Heard<>();
        CompletableFuture<Integer> one =
                Futures.of(events.get(0), later::add).thenApply(it -> EventTimes.of(it).status());
        CompletableFuture<Integer> first =
                Futures.allOf(events, mailbox).thenApply(it -> EventTimes.of(it.get(0)).status());
        events.forEach(event -> check(clReleaseEvent(event)));
        Await.drained(1, mailbox);
        later.awaitOne().run();
        rig.open(gate);
        Await.drained(1, mailbox);

        assertEquals(asList(CL_COMPLETE, CL_COMPLETE), asList(Await.result(one), Await.result(first)));
        awaitFreed(Kind.EVENT);
        assertThrows(IllegalArgumentException.class, () -> EventTimes.of(events.get(0)));
    }
}
