package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.driver.Call;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Where driver callbacks are costly, Clarion watches the head of each queue, and keeps every promise. */
class PollingTest extends ScriptedTest {
    private final Rig polled = newPolledRig();
    private final long callbacksBefore = Call.EVENT_CALLBACK_SET.count();
    private final Heard<Integer> statuses = new Heard<>();
    private final CLEventCallback record = onEvent((event, status) -> statuses.add(status));

    @Test
    void manyEventsTakeFewDriverCallbacksAndEachIsHeardOnceWhenDone() {
        AtomicIntegerArray calls = new AtomicIntegerArray(5000);
        Markers.each(polled.queue, calls.length(), (marker, index) -> listen(marker, (event, status) -> {
            assertSame(marker, event);
            assertEquals(CL_COMPLETE, event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
            calls.incrementAndGet(index);
        }));
        awaitDriverCallbacks(1);
        complete();
        awaitFreed(Kind.EVENT);
        for (int index = 0; index < calls.length(); index++) assertEquals(1, calls.get(index));
        assertTrue(Call.EVENT_CALLBACK_SET.count() - callbacksBefore < calls.length() / 10);
    }

    @ParameterizedTest
    @EnumSource(names = {"EXTRA_FIRINGS", "FAILED_EVENTS_PASS_ZERO", "FAILED_EVENTS_ARE_SILENT"})
    void eachEventOfAChainHasItsOwnOutcome(Setting habit) {
        habit.on();
        CLEvent gate = polled.userEvent();
        AtomicIntegerArray heard = new AtomicIntegerArray(6);
        IntStream.range(0, heard.length()).forEach(index -> listen(
                polled.upload(index % 3 == 0 ? gate : null), (event, status) -> heard.addAndGet(index, status - 1)));
        awaitDriverCallbacks(1);
        polled.fail(gate);
        awaitFreed(Kind.EVENT);
        for (int index = 0; index < heard.length(); index++) {
            int expected = index % 3 == 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
            assertEquals(expected - 1, heard.get(index));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSAL", "EXTRA_FIRINGS"})
    void aHeadWhoseCallbackIsRefusedOrForgottenIsStillHeard(Setting habit) {
        habit.set(-1);
        Markers.listenTo(polled.queue, 10, record);
        complete();
        assertEquals(nCopies(10, CL_COMPLETE), statuses.await(10));
    }

    @Test
    void aBlockedHandlerHoldsUpNeitherItsQueueNorAnother() {
        CountDownLatch others = new CountDownLatch(20);
        CountDownLatch entered = new CountDownLatch(1);
        listen(polled.upload(null), () -> {
            entered.countDown();
            Await.latch(others);
        });
        driver.complete();
        Await.latch(entered);
        Markers.listenTo(polled.queue, 10, onEvent(others::countDown));
        Markers.listenTo(polled.newQueue(0), 10, onEvent(others::countDown));
        DriverThreads.inline().complete();
        Await.latch(others);
    }

    @Test
    void anOutOfOrderQueueGetsACallbackForEachEvent() {
        Markers.listenTo(polled.newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), 10, record);
        awaitDriverCallbacks(10);
        complete();
        assertEquals(nCopies(10, CL_COMPLETE), statuses.soFar());
    }

    @Test
    void anOlderEventDoesNotWaitBehindANewerOne() {
        CLEvent older = polled.upload(null);
        CLEvent gate = polled.userEvent();
        listen(polled.upload(gate), record);
        Heard<Thread> threads = new Heard<>();
        listen(older, () -> threads.add(Thread.currentThread()));
        check(clFinish(polled.queue));
        threads.awaitOne();
        assertEquals(0, statuses.size());
        polled.open(gate);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void ticketsAndMailNeedNoChain() {
        try (Mailbox mailbox = new Mailbox()) {
            long[] tickets = new long[1000];
            Markers.each(polled.queue, tickets.length, (marker, index) -> {
                tickets[index] = mailbox.track(marker);
                mailbox.onComplete(marker, (event, status) -> statuses.add(status));
            });
            for (int index = 0; index < tickets.length; index += 2) mailbox.forget(tickets[index]);
            complete();
            Await.drained(tickets.length, mailbox);
            assertEquals(nCopies(tickets.length, CL_COMPLETE), statuses.soFar());
            for (int index = 1; index < tickets.length; index += 2) {
                long ticket = tickets[index];
                Await.until("the ticket", () -> mailbox.status(ticket) == CL_COMPLETE);
            }
        }
    }

    @Test
    void queuesThatComeAndGoWhileTheDriverWorksLoseNothing() throws Exception {
        Future<?> game = Threads.start(() -> {
            for (int round = 0; round < 3000; round++) {
                CLCommandQueue queue = polled.newQueue(round % 5 == 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
                Markers.listenTo(queue, 3, record);
                check(clReleaseCommandQueue(queue));
            }
        });
        while (!game.isDone()) complete();
        Await.result(game);
        complete();
        assertEquals(nCopies(9000, CL_COMPLETE), statuses.await(9000));
    }

    @Test
    void workBehindAnAbandonedEventFails() {
        CLEvent gate = polled.userEvent();
        listen(polled.upload(gate), record);
        check(clReleaseEvent(gate));
        complete();
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, statuses.awaitOne());
    }

    private Rig newPolledRig() {
        Setting.COUNTS_CALLS.on();
        return rigOn(Pose.NVIDIA);
    }

    private void awaitDriverCallbacks(int count) {
        Await.count(count, () -> Call.EVENT_CALLBACK_SET.count() - callbacksBefore);
    }
}
