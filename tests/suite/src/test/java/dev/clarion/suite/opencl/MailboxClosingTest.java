package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Futures;
import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;

/** Closing a mailbox loses nothing and leaks nothing. */
class MailboxClosingTest extends MailboxFixture {
    @Test
    void whatHasArrivedRunsInsideClose() {
        arrive(10, this::noteThread);
        mailbox.execute(this::noteThread);
        mailbox.close();
        assertRanHere(11);
        census.assertCollected();
    }

    @Test
    void workUnderWayIsAwaitedAndItsHandlersRunHere() {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver works only when told to");
        for (int i = 0; i < 500; i++) mailbox.onComplete(rig.upload(null), census.watch((e, status) -> noteThread()));
        CompletableFuture<CLProgram> build = Futures.build(rig.program(GOOD_SOURCE), "", mailbox);
        build.thenRun(this::noteThread);
        mailbox.close();
        assertRanHere(501);
        census.assertCollected();
    }

    @Test
    void workBehindAnUnsetUserEventIsCancelledAndNeverRuns() {
        CLEvent gate = rig.userEvent();
        CLEvent behind = rig.upload(gate);
        CLEvent onAnotherQueue = rig.upload(rig.newQueue(0), behind);
        List<CompletableFuture<?>> futures = new ArrayList<>();
        for (CLEvent event : asList(gate, behind, rig.upload(null), onAnotherQueue)) {
            mailbox.onComplete(event, census.watch((done, status) -> noteThread()));
            futures.add(Futures.of(event, mailbox));
        }
        futures.add(Futures.allOf(asList(gate, behind), mailbox));
        mailbox.close();
        for (CompletableFuture<?> future : futures) assertTrue(future.isCancelled());
        assertEquals(4, census.survivors());

        rig.open(gate);
        check(clFinish(onAnotherQueue.getCLCommandQueue()));
        census.assertCollected();
        assertEquals(0, threads.size());
    }

    @Test
    void routedHandlersGoBackToTheDriver() {
        mailbox.route(rig.context);
        CLEvent gate = listen(rig.userEvent(), this::noteThread);
        check(clReleaseEvent(listen(rig.upload(gate), this::noteThread)));
        mailbox.close();
        assertEquals(0, threads.size());
        rig.open(gate);
        threads.await(2);
        awaitFreed(Kind.EVENT);
        assertEquals(asList(2L, 2L),
                asList(growth(now -> now.registered(Kind.EVENT)), growth(now -> now.delivered(Kind.EVENT))));
    }

    @Test
    void aHandlerMayClose() {
        arrive(10, () -> {
            noteThread();
            mailbox.close();
        });
        mailbox.drain();
        assertRanHere(10);
    }

    @Test
    void anotherThreadMayCloseDuringADrain() throws Exception {
        Heard<Future<?>> closers = new Heard<>();
        arrive(50, () -> closers.add(Threads.start(mailbox::close)));
        mailbox.drain();
        for (Future<?> closer : closers.await(50)) Await.result(closer);
    }

    @Test
    void closingWaitsForTheThreadThatIsDraining() throws Exception {
        arrive(10, () -> {
            noteThread();
            Await.elapsed(TimeUnit.MILLISECONDS.toNanos(10));
        });
        Future<?> drainer = Threads.start(mailbox::drain);
        Await.until("the drain to begin", () -> threads.size() > 0);
        mailbox.close();
        assertEquals(10, threads.size());
        Await.result(drainer);
    }

    @Test
    void aClosedMailboxRefusesWorkAndDrainsNothing() throws InterruptedException {
        CLEvent event = rig.finishedUpload();
        mailbox.close();
        mailbox.close();
        assertThrows(IllegalStateException.class, () -> mailbox.onComplete(event, (e, status) -> noteThread()));
        assertThrows(IllegalStateException.class, () -> mailbox.route(rig.context));
        assertThrows(IllegalStateException.class, () -> mailbox.track(event));
        assertThrows(RejectedExecutionException.class, () -> mailbox.execute(this::noteThread));
        assertEquals(0, mailbox.drain());
        assertEquals(0, mailbox.drainFor(1, TimeUnit.DAYS));
        assertEquals(0, mailbox.awaitAndDrain(1, TimeUnit.DAYS));
    }

    @Test
    void aTaskThatRacesWithCloseIsRunOrRejected() throws Exception {
        AtomicInteger accepted = new AtomicInteger();
        AtomicInteger ran = new AtomicInteger();
        for (int round = 0; round < 100; round++) {
            Mailbox racing = new Mailbox();
            Threads.race(2, index -> {
                try {
                    for (int i = 0; i < 200; i++) {
                        if (index == 0 && i == 100) racing.close();
                        racing.execute(ran::incrementAndGet);
                        accepted.incrementAndGet();
                    }
                } catch (RejectedExecutionException closed) {
                    racing.drain();
                }
            });
            assertEquals(accepted.get(), ran.get());
        }
    }

    @Test
    void aClosedMailboxIsCollectable() {
        census.watch(new Mailbox()).close();
        census.assertCollected();
    }
}
