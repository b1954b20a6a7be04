package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Clarion;
import dev.clarion.Futures;
import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEventCallback;

/** A mailbox under many senders drops nothing, doubles nothing and keeps the queue's order. */
class MailboxLoadTest extends ScriptedTest {
    private static final int SENDERS = 8;

    private final Mailbox mailbox = new Mailbox();
    private final DriverThreads senders = DriverThreads.persistent(SENDERS);

    @AfterEach
    void close() {
        senders.close();
        mailbox.close();
    }

    @Test
    void aMillionUndrainedAllArriveInOrder() {
        int[] next = send(1_000_000);
        senders.await();
        assertEquals(1_000_000, growth(Statistics::mailboxBacklog));
        assertEquals(0, growth(Statistics::attachedThreads), "senders that entered the JVM");
        assertEquals(1_000_000, mailbox.drain());
        assertEquals(1_000_000, next[0]);
    }

    @Test
    void orderHoldsWhileADrainRacesWithTheDriver() throws InterruptedException {
        for (int round = 0; round < 4; round++) {
            int[] next = send(80_000);
            while (next[0] < 80_000 && uncaught.size() == 0) {
                if (round % 2 == 0) {
                    mailbox.drainFor(20, TimeUnit.MICROSECONDS);
                } else {
                    assertNotEquals(0, mailbox.awaitAndDrain(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
                }
            }
        }
    }

    @Test
    void mailOfThreadsThatHaveEndedArrivesInOrder() {
        List<Integer> order = new ArrayList<>();
        try (DriverThreads churn = DriverThreads.fresh(1)) {
            for (int thread = 0; thread < 300; thread++) {
                int first = thread * 10;
                Markers.each(rig.queue, 10, (marker, i) -> mailbox.onComplete(marker, (e, s) -> order.add(first + i)));
                churn.complete();
                churn.await();
                if (thread % 100 == 50) mailbox.drain();
            }
        }
        mailbox.drain();
        assertEquals(IntStream.range(0, 3000).boxed().collect(toList()), order);
    }

    @Test
    void closingWhileSendersPostRunsEachHandlerOnce() {
        for (int round = 0; round < 100; round++) {
            AtomicIntegerArray calls = new AtomicIntegerArray(800);
            Mailbox closing = new Mailbox();
            Markers.each(rig.queue, calls.length(),
                    (marker, i) -> closing.onComplete(marker, (event, status) -> calls.incrementAndGet(i)));
            senders.complete();
            if (round % 2 == 0) Await.until("a first arrival", () -> closing.drainFor(0, TimeUnit.SECONDS) > 0);
            closing.close();
            senders.await();
            awaitFreed(Kind.EVENT);
            for (int i = 0; i < calls.length(); i++) assertEquals(1, calls.get(i));
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4})
    void threadsThatRegisterDrainSleepAndCancelEndEachFutureOnce(int seed) throws Exception {
        if (seed == 4) Pose.INTEL.take();
        Rig mine = newRig(null);
        Heard<Future<?>> futures = new Heard<>();
        Threads.race(4, thread -> {
            Random random = new Random(seed * 4 + thread);
            CLCommandQueue queue = mine.newQueue(thread == 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
            Markers.each(queue, 5000, (marker, index) -> {
                futures.add(Futures.of(marker, mailbox));
                long ticket = mailbox.track(marker);
                int action = random.nextInt(200);
                if (action < 10) senders.complete();
                if (action < 20) mailbox.drainFor(action, TimeUnit.MICROSECONDS);
                if (action == 20) assertDoesNotThrow(() -> mailbox.awaitAndDrain(100, TimeUnit.MICROSECONDS));
                if (action == 21 && thread == 1) mailbox.cancelPending();
                if (action == 22 && thread == 2) Clarion.statistics();
                assertTrue(mailbox.status(ticket) >= 0);
                mailbox.forget(ticket);
            });
        });
        senders.complete();
        assertTrue(mailbox.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
        assertTrue(futures.soFar().stream().allMatch(Future::isDone));
        assertEquals(20_000 - futures.soFar().stream().filter(Future::isCancelled).count(),
                growth(now -> now.delivered(Kind.EVENT)));
    }

    @Test
    void routingWhileSendersFireRunsEachHandlerOnce() {
        AtomicInteger calls = new AtomicInteger();
        CLEventCallback handler = onEvent(calls::incrementAndGet);
        for (int round = 1; round <= 50; round++) {
            Markers.listenTo(rig.queue, 800, handler);
            senders.complete();
            try (Mailbox passing = new Mailbox()) {
                passing.route(rig.context);
                passing.drain();
            }
            senders.await();
            Await.count(round * 800, calls::get);
        }
    }

    /** Sets each sender to work on one run of commands. The result counts what has arrived in order. */
    private int[] send(int count) {
        int[] next = {0};
        Markers.each(rig.queue, count, (marker, index) -> mailbox.onComplete(marker, (event, status) -> {
            if (event != marker || next[0]++ != index) uncaught.add(new AssertionError(index));
        }));
        assertEquals(count, senders.complete());
        return next;
    }
}
