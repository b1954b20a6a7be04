package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.OpenCLFailure;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** A mailbox as a level's scope: what is pending, waiting for it and cancelling it. */
class ScopeTest extends MailboxFixture {
    private static final long LIMIT = Await.LIMIT_SECONDS;

    @Test
    void pendingCountsWhatIsYetToRun() throws InterruptedException {
        CLEvent gate = rig.userEvent();
        Heard<Long> seenByHandlers = new Heard<>();
        for (int i = 0; i < 3; i++) {
            mailbox.onComplete(rig.upload(gate), (event, status) -> seenByHandlers.add(mailbox.pending()));
        }
        mailbox.track(gate);
        mailbox.execute(this::noteThread);
        assertEquals(4, mailbox.pending());
        assertFalse(mailbox.awaitIdle(10, TimeUnit.MILLISECONDS));
        assertEquals(3, mailbox.pending());

        rig.openAndFlush(gate);
        assertTrue(mailbox.awaitIdle(LIMIT, TimeUnit.SECONDS));
        assertEquals(asList(2L, 1L, 0L), seenByHandlers.soFar());
    }

    @Test
    void awaitIdleWaitsForABuildAndForWhatHandlersAdd() throws InterruptedException {
        Futures.build(rig.program(GOOD_SOURCE), "", mailbox)
                .thenRun(() -> mailbox.onComplete(rig.finishedUpload(), (event, status) -> noteThread()));
        assertTrue(mailbox.awaitIdle(LIMIT, TimeUnit.SECONDS));
        assertRanHere(1);
    }

    @Test
    void cancellingDropsAllThatIsTheGamesAndLeavesTheMailboxOpen() {
        mailbox.route(rig.context);
        CLEvent gate = rig.userEvent();
        CLEvent upload = listen(rig.upload(gate), this::noteThread);
        mailbox.onComplete(upload, census.watch((event, status) -> noteThread()));
        mailbox.onComplete(gate, census.watch((event, status) -> noteThread()));
        mailbox.execute(census.watch(this::noteThread));
        long ticket = mailbox.track(upload);
        List<Future<?>> futures = asList(Futures.of(upload, mailbox), Futures.allOf(asList(gate, upload), mailbox),
                Futures.build(rig.program(GOOD_SOURCE), "", mailbox), Futures.allOf(emptyList(), mailbox));
        check(clReleaseEvent(upload));

        mailbox.cancelPending();
        for (Future<?> future : futures) assertTrue(future.isCancelled());
        assertEquals(Mailbox.STALE, mailbox.status(ticket));
        assertEquals(1, mailbox.pending());
        assertEquals(2, census.survivors(), "the handlers whose work may still use their memory");

        mailbox.execute(this::noteThread);
        rig.open(gate);
        assertEquals(2, mailbox.drain());
        census.assertCollected();
        assertRanHere(2);
    }

    @ParameterizedTest(name = "from another thread: {0}")
    @ValueSource(booleans = {false, true})
    void aHandlerThatCancelsIsTheLastToRun(boolean fromAnotherThread) {
        List<CompletableFuture<CLEvent>> futures = new ArrayList<>();
        for (int i = 0; i < 40; i++) futures.add(Futures.of(rig.finishedUpload(), mailbox));
        futures.get(4).thenRun(() -> {
            if (fromAnotherThread) {
                assertDoesNotThrow(() -> Await.result(Threads.start(mailbox::cancelPending)));
            } else {
                mailbox.cancelPending();
            }
        });
        assertEquals(5, mailbox.drain());
        for (int i = 0; i < 40; i++) assertEquals(i > 4, futures.get(i).isCancelled());
    }

    @Test
    void awaitDrainsUntilTheFutureIsDone() throws Exception {
        CLEvent gate = rig.userEvent();
        CompletableFuture<CLEvent> upload = Futures.of(rig.upload(gate), mailbox);
        assertThrows(TimeoutException.class, () -> mailbox.await(upload, 10, TimeUnit.MILLISECONDS));
        rig.openAndFlush(gate);
        assertTrue(mailbox.await(upload, LIMIT, TimeUnit.SECONDS).isValid());

        CLEvent failing = rig.userEvent();
        CompletableFuture<CLEvent> failed = Futures.of(failing, mailbox);
        rig.fail(failing);
        Throwable thrown = assertThrows(ExecutionException.class, () -> mailbox.await(failed, LIMIT, TimeUnit.SECONDS));
        assertInstanceOf(OpenCLFailure.class, thrown.getCause());
    }

    @Test
    void awaitEndsForAFutureThatCompletesElsewhere() throws Exception {
        CompletableFuture<String> future = new CompletableFuture<>();
        Future<String> waiter = Threads.start(() -> {
            noteThread();
            return mailbox.await(future, 1, TimeUnit.DAYS);
        });
        Thread sleeper = threads.awaitOne();
        Await.until("it to sleep in Java", () -> sleeper.getState() == Thread.State.TIMED_WAITING);
        future.complete("loaded");
        assertEquals("loaded", Await.result(waiter));
    }

    @Test
    void workThatWasNeverFlushedStillEnds() throws Exception {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver works only when told to");
        mailbox.onComplete(rig.upload(rig.newQueue(0), rig.upload(null)), (event, status) -> noteThread());
        assertEquals(1, mailbox.awaitAndDrain(LIMIT, TimeUnit.SECONDS));
        mailbox.onComplete(rig.upload(null), (event, status) -> noteThread());
        Await.drained(1, mailbox);
        long ticket = mailbox.track(rig.upload(null));
        Await.until("the ticket", () -> mailbox.status(ticket) == CL_COMPLETE);
        Await.result(Futures.of(rig.upload(null), Runnable::run));
    }

    @Test
    void unroutingGivesPendingHandlersBackToTheDriver() {
        try (Mailbox other = new Mailbox()) {
            mailbox.route(rig.context);
            CLEvent gate = rig.userEvent();
            check(clReleaseEvent(listen(rig.upload(gate), this::noteThread)));
            CLMem buffer = rig.buffer(8);
            check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> noteThread())));
            other.unroute(rig.context);
            assertEquals(1, mailbox.pending());

            mailbox.unroute(rig.context);
            assertEquals(0, mailbox.pending());
            rig.open(gate);
            check(clReleaseMemObject(buffer));
            threads.await(2);
        }
    }

    @Test
    void aLaterRouteTakesPendingHandlersOver() {
        try (Mailbox later = new Mailbox()) {
            mailbox.route(rig.context);
            CLEvent gate = rig.userEvent();
            check(clReleaseEvent(listen(rig.upload(gate), this::noteThread)));
            later.route(rig.context);
            rig.open(gate);
            assertEquals(asList(0, 1), asList(mailbox.drain(), later.drain()));
        }
        assertRanHere(1);
    }
}
