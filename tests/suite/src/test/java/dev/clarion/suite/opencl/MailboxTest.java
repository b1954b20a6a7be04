package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.singleton;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.EventTimes;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;

/** Handlers given to a mailbox run inside a drain, on the thread that drains. */
class MailboxTest extends MailboxFixture {
    @Test
    void aHandlerRunsOnlyInsideADrain() {
        CLEvent gate = rig.userEvent();
        CLEvent upload = rig.upload(gate);
        mailbox.onComplete(upload, census.watch((event, status) -> {
            assertSame(upload, event);
            assertEquals(CL_COMPLETE, status);
            threads.add(Thread.currentThread());
        }));
        assertEquals(0, mailbox.drain());
        rig.openAndFlush(gate);
        awaitBacklog(1);
        assertEquals(0, threads.size());
        assertEquals(1, mailbox.drain());
        assertRanHere(1);
        assertEquals(0, mailbox.drain());
        awaitBacklog(0);
        census.assertCollected();
    }

    @Test
    void finishedFailedAndAbandonedWorkAllArrive() {
        Map<CLEvent, Integer> statuses = new IdentityHashMap<>();
        CLEvent finished = rig.finishedUpload();
        CLEvent failing = rig.userEvent();
        CLEvent dependent = rig.upload(failing);
        CLEvent abandoned = rig.userEvent();
        for (CLEvent event : asList(finished, failing, dependent, abandoned)) mailbox.onComplete(event, statuses::put);
        rig.fail(failing);
        check(clReleaseEvent(abandoned));
        Await.drained(4, mailbox);
        assertEquals(CL_COMPLETE, statuses.get(finished));
        for (CLEvent event : asList(failing, dependent, abandoned)) assertTrue(statuses.get(event) < 0);
    }

    @Test
    void anEventStaysUsableInItsHandler() {
        mailbox.onComplete(rig.upload(null), (event, status) -> {
            assertEquals(CL_COMPLETE, event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
            check(clReleaseEvent(event));
            noteThread();
        });
        check(clFinish(rig.queue));
        Await.drained(1, mailbox);
        assertRanHere(1);
    }

    @Test
    void eventsAndTicketsOutliveAContextThatAHandlerReleases() {
        CLEvent upload = rig.finishedUpload();
        long ticket = mailbox.track(upload);
        for (int i = 0; i < 2; i++) {
            mailbox.onComplete(upload, (event, status) -> {
                rig.close();
                assertEquals(CL_COMPLETE, EventTimes.of(event).status());
                noteThread();
            });
        }
        Await.drained(2, mailbox);
        assertRanHere(2);
        Await.until("the ticket", () -> mailbox.status(ticket) == CL_COMPLETE);
    }

    @Test
    void whatAHandlerRegistersWaitsForTheNextDrain() {
        arrive(1, () -> arrive(1, this::noteThread));
        assertEquals(1, mailbox.drain());
        assertEquals(0, threads.size());
        assertEquals(1, mailbox.drain());
    }

    @Test
    void aThrowingHandlerSparesTheRestOfTheDrain() {
        arrive(3, () -> {
            noteThread();
            throw new StackOverflowError();
        });
        assertEquals(3, mailbox.drain());
        assertRanHere(3);
        uncaught.take(3);
    }

    @Test
    void aHandlerMayDrain() {
        AtomicInteger counted = new AtomicInteger();
        arrive(20, () -> {
            noteThread();
            counted.addAndGet(mailbox.drain());
        });
        counted.addAndGet(mailbox.drain());
        assertRanHere(20);
        assertEquals(20, counted.get());
    }

    @Test
    void handlersThatAllDrainDoNotOverflowTheStack() {
        arrive(10_000, () -> {
            noteThread();
            mailbox.drain();
        });
        mailbox.drain();
        assertEquals(singleton(Thread.currentThread()), new HashSet<>(threads.await(10_000)));
    }

    @Test
    void aSecondThreadDrainsNothingWhileTheFirstIsAtIt() {
        Heard<Integer> intruder = new Heard<>();
        arrive(2, () -> intruder.add(assertDoesNotThrow(() -> Await.result(Threads.start(mailbox::drain)))));
        assertEquals(2, mailbox.drain());
        assertEquals(asList(0, 0), intruder.soFar());
    }

    @Test
    void aSpentBudgetStillRunsOneAndKeepsTheRest() {
        arrive(5, this::noteThread);
        assertEquals(1, mailbox.drainFor(0, TimeUnit.NANOSECONDS));
        assertEquals(4, mailbox.drainFor(Long.MAX_VALUE, TimeUnit.DAYS));
        assertEquals(0, mailbox.drainFor(1, TimeUnit.DAYS));
        assertRanHere(5);
    }

    @Test
    void aBudgetEndsTheDrainAfterTheHandlerThatSpentIt() {
        long budget = TimeUnit.MILLISECONDS.toNanos(1);
        arrive(3, () -> Await.elapsed(budget));
        assertEquals(1, mailbox.drainFor(budget, TimeUnit.NANOSECONDS));
        assertEquals(2, mailbox.drain());
    }

    @Test
    void waitingEndsWhenSomethingArrives() throws Exception {
        assertEquals(0, mailbox.awaitAndDrain(1, TimeUnit.MILLISECONDS));
        for (int i = 0; i < 200; i++) {
            CLEvent gate = rig.userEvent();
            mailbox.onComplete(gate, (event, status) -> noteThread());
            Future<Integer> waiter = startWaiting();
            rig.open(gate);
            assertEquals(1, Await.result(waiter));
        }
        assertEquals(200, threads.size());
    }

    @Test
    void waitingEndsForATaskAndForClosing() throws Exception {
        Future<Integer> first = startWaiting();
        mailbox.execute(this::noteThread);
        assertEquals(1, Await.result(first));
        Future<Integer> second = startWaiting();
        mailbox.close();
        assertEquals(0, Await.result(second));
    }

    @Test
    void waitingCanBeInterrupted() throws Exception {
        Future<?> waiter = Threads.start(() -> {
            noteThread();
            return assertThrows(InterruptedException.class, () -> mailbox.awaitAndDrain(1, TimeUnit.DAYS));
        });
        threads.awaitOne().interrupt();
        Await.result(waiter);
    }

    @Test
    void tasksRunInOrderInsideADrain() {
        List<Integer> order = new ArrayList<>();
        IntStream.range(0, 5000).forEach(i -> mailbox.execute(() -> order.add(i)));
        assertTrue(order.isEmpty());
        assertEquals(5000, mailbox.drain());
        assertEquals(IntStream.range(0, 5000).boxed().collect(toList()), order);
    }

    @Test
    void eachOfSeveralMailboxesGetsItsOwn() {
        List<Mailbox> boxes = Stream.generate(Mailbox::new).limit(40).collect(toList());
        Heard<Mailbox> ran = new Heard<>();
        CLEvent gate = rig.userEvent();
        CLEvent upload = rig.upload(gate);
        boxes.forEach(box -> box.onComplete(upload, (event, status) -> ran.add(box)));
        rig.open(gate);
        for (Mailbox box : boxes) {
            Await.drained(1, box);
            assertSame(box, ran.take(1).get(0));
            box.close();
        }
    }

    @Test
    void mistakenArgumentsThrowAndLeaveNothingBehind() {
        CLEvent released = rig.finishedUpload();
        check(clReleaseEvent(released));
        assertThrows(NullPointerException.class, () -> mailbox.onComplete(null, (event, status) -> noteThread()));
        assertThrows(NullPointerException.class, () -> mailbox.onComplete(rig.finishedUpload(), null));
        assertThrows(NullPointerException.class, () -> mailbox.execute(null));
        assertThrows(RuntimeException.class, () -> mailbox.onComplete(released, (event, status) -> noteThread()));
        assertThrows(RuntimeException.class, () -> mailbox.track(released));
        assertEquals(0, mailbox.drain());
    }

    private Future<Integer> startWaiting() {
        return Threads.start(() -> mailbox.awaitAndDrain(1, TimeUnit.DAYS));
    }
}
