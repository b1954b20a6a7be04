package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Markers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEventCallback;

/** A mailbox under many senders drops nothing, doubles nothing and keeps each sender's order. */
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
    void aMillionUndrainedAllArriveInEachSendersOrder() {
        int[] next = send(1_000_000);
        senders.await();
        assertEquals(1_000_000, growth(Statistics::mailboxBacklog));
        assertEquals(0, growth(Statistics::attachedThreads), "senders that entered the JVM");
        assertEquals(1_000_000, mailbox.drain());
        assertEquals(1_000_000, IntStream.of(next).sum());
    }

    @Test
    void orderHoldsWhileRingsFillSpillAndEmptyUnderADrain() throws InterruptedException {
        for (int round = 0; round < 4; round++) {
            int[] next = send(80_000);
            while (IntStream.of(next).sum() < 80_000 && uncaught.size() == 0) {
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
        // The sort is stable: it groups by sender and leaves each sender's order as it was.
        order.sort(Comparator.comparing(number -> number / 10));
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

    /** Sets each sender to work on one run of commands. The result counts what has arrived from each, in order. */
    private int[] send(int count) {
        int each = count / SENDERS;
        int[] next = new int[SENDERS];
        Markers.each(rig.queue, count, (marker, index) -> mailbox.onComplete(marker, (event, status) -> {
            if (event != marker || next[index / each]++ != index % each) uncaught.add(new AssertionError(index));
        }));
        assertEquals(count, senders.complete());
        return next;
    }
}
