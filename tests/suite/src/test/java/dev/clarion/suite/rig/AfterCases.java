package dev.clarion.suite.rig;

import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clarion.Clarion;
import dev.clarion.Kind;
import dev.clarion.Mailbox;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that wait for a whole queue, on either binding. */
public abstract class AfterCases extends BindingFixture {
    protected AfterCases(MailboxBinding binding) {
        super(binding);
    }

    @BeforeEach
    void needsRealDriver() {
        assumeRealDriver();
    }

    @ParameterizedTest(name = "in order: {0}")
    @ValueSource(booleans = {true, false})
    void eachRunsOnceInADrainWithItsData(boolean isInOrder) throws InterruptedException {
        Object on = newQueue(isInOrder);
        Thread game = Thread.currentThread();
        for (int i = 0; i < 100; i++) {
            ByteBuffer host = read(on, null);
            int index = i;
            cl.after(mailbox, on, () -> ran.add(isFilled(host) && Thread.currentThread() == game ? index : -1));
            if (i % 7 == 0) mailbox.drain();
        }
        awaitIdle();
        assertEquals(IntStream.range(0, 100).boxed().collect(toList()), ran.soFar());
        assertEquals(100, growth(now -> now.delivered(Kind.EVENT)));
    }

    @ParameterizedTest(name = "in order: {0}")
    @ValueSource(booleans = {true, false})
    void itWaitsForAnEarlierGate(boolean isInOrder) throws InterruptedException {
        Object on = newQueue(isInOrder);
        Object gate = cl.newGate();
        ByteBuffer host = read(on, gate);
        cl.after(mailbox, on, () -> ran.add(isFilled(host)));
        assertStaysPending(1);
        assertEquals(1, pending(Kind.EVENT));
        cl.set(gate, 0);
        awaitIdle();
        assertEquals(asList(true), ran.soFar());
    }

    @ParameterizedTest(name = "through another queue: {0}")
    @ValueSource(booleans = {false, true})
    void itMayBeWhatSetsALaterGate(boolean isIndirect) throws InterruptedException {
        Object gate = cl.newGate();
        read(queue, null);
        cl.after(mailbox, queue, () -> cl.set(gate, 0));
        ByteBuffer host = read(queue, isIndirect ? command(newQueue(true), gate) : gate);
        cl.after(mailbox, queue, () -> ran.add(isFilled(host)));
        awaitIdle();
        assertEquals(asList(true), ran.soFar());
    }

    @Test
    void itKeepsItsPlaceAmongTheQueuesHandlers() throws Exception {
        Driver.assumeThreads();
        for (int i = 0; i < 90; i += 3) {
            Object first = command(queue, null);
            int index = i;
            Await.result(Threads.start(() -> cl.after(mailbox, queue, noting(index + 1))));
            Object second = command(queue, null);
            cl.onEnd(mailbox, second, noting(i + 2));
            cl.onEnd(mailbox, first, noting(i));
        }
        awaitIdle();
        assertEquals(IntStream.range(0, 90).boxed().collect(toList()), ran.soFar());
    }

    @Test
    void withoutOrderItStillFollowsTheHandlersOfEarlierCommands() throws InterruptedException {
        Object on = newQueue(false);
        for (int i = 0; i < 50; i++) cl.onEnd(mailbox, command(on, null), noting("handler"));
        cl.after(mailbox, on, noting("task"));
        cl.finish(on);
        awaitIdle();
        assertEquals(50, ran.soFar().indexOf("task"));
    }

    @Test
    void withoutOrderNoneIsEarlyWhileAWorkerEnqueues() throws Exception {
        Driver.assumeThreads();
        Object on = newQueue(false);
        ByteBuffer[] hosts = Stream.generate(BindingFixture::host).limit(32).toArray(ByteBuffer[]::new);
        BlockingQueue<ByteBuffer> free = new ArrayBlockingQueue<>(hosts.length, false, asList(hosts));
        Future<?> worker = Threads.start(() -> {
            for (int i = 0; i < 20_000; i++) {
                ByteBuffer host = free.take().putInt(BYTES - 4, 0);
                cl.transfer(true, on, device, host, null, false);
                cl.after(mailbox, on, () -> assertTrue(isFilled(host)), () -> free.add(host));
            }
            return null;
        });
        while (!worker.isDone()) mailbox.awaitAndDrain(1, TimeUnit.MILLISECONDS);
        worker.get();
        awaitIdle();
    }

    @ParameterizedTest(name = "in order: {0}")
    @ValueSource(booleans = {true, false})
    void theQueueMayBeReleasedBeforeTheDrain(boolean isInOrder) throws InterruptedException {
        for (int i = 0; i < 20; i++) {
            Object on = newQueue(isInOrder);
            ByteBuffer host = read(on, null);
            cl.after(mailbox, on, () -> ran.add(isFilled(host)));
            queues.remove(on);
            assertEquals(0, cl.releaseQueue(on));
        }
        awaitIdle();
        assertEquals(nCopies(20, true), ran.soFar());
    }

    @Test
    void oneDrainAfterFinishRunsThemAll() {
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 5; i++) {
                ByteBuffer host = read(queue, null);
                if (round % 2 == 0) cl.flush(queue);
                cl.after(mailbox, queue, () -> ran.add(isFilled(host)));
            }
            cl.finish(queue);
            assertEquals(5, mailbox.drain());
        }
        assertEquals(nCopies(100, true), ran.soFar());
    }

    @Test
    void twoMailboxesThatSleepOnOneQueueBothWake() throws Exception {
        Driver.assumeThreads();
        Object gate = cl.newGate();
        read(queue, gate);
        try (Mailbox other = new Mailbox()) {
            cl.after(mailbox, queue, NOTHING);
            cl.after(other, queue, NOTHING);
            Future<Integer> first = Threads.start(() -> mailbox.awaitAndDrain(1, TimeUnit.HOURS));
            Future<Integer> second = Threads.start(() -> other.awaitAndDrain(1, TimeUnit.HOURS));
            Await.elapsed(TimeUnit.MILLISECONDS.toNanos(50));
            cl.set(gate, 0);
            assertEquals(asList(1, 1), asList(Await.result(first), Await.result(second)));
        }
    }

    @ParameterizedTest(name = "drained before: {0}")
    @ValueSource(booleans = {false, true})
    void itRunsWhenTheWorkFails(boolean isDrainedBefore) throws InterruptedException {
        Driver.assumeThreads();
        Object gate = cl.newGate();
        command(queue, gate);
        cl.after(mailbox, queue, noting("task"));
        if (isDrainedBefore) assertStaysPending(1);
        cl.set(gate, FAILURE);
        awaitIdle();
        assertEquals(asList("task"), ran.soFar());
    }

    @ParameterizedTest(name = "drained before: {0}")
    @ValueSource(booleans = {false, true})
    void aFailureOutOfTurnDoesNotMakeItEarly(boolean isDrainedBefore) throws InterruptedException {
        assumeTrue(Driver.is(Driver.POCL, Driver.INTEL), "the others fail in turn, or do not survive this");
        Object slow = cl.newGate();
        Object failing = cl.newGate();
        ByteBuffer host = read(queue, slow);
        command(queue, failing);
        cl.after(mailbox, queue, () -> ran.add(isFilled(host)));
        Object later = cl.newGate();
        if (isDrainedBefore) {
            command(queue, later);
            assertStaysPending(1);
        }
        cl.set(failing, FAILURE);
        assertStaysPending(1);
        cl.set(slow, 0);
        awaitIdle();
        cl.set(later, 0);
        assertEquals(asList(true), ran.soFar());
    }

    @Test
    void aDrainSurvivesGatesThatFailOnAnotherThread() throws Exception {
        Driver.onlyOn(Driver.POCL, "only it aborts when a command meets a failure");
        Future<?> worker = Threads.start(() -> {
            for (int i = 0; i < 2000; i++) {
                Object gate = cl.newGate();
                command(queue, gate);
                cl.after(mailbox, queue, noting("task"));
                cl.set(gate, FAILURE);
            }
        });
        while (!worker.isDone()) mailbox.drain();
        worker.get();
        awaitIdle();
        assertEquals(2000, ran.size());
    }

    @Test
    void closeRunsWhatIsUnderWayAndCancelsWhatIsGated() {
        Object gate = cl.newGate();
        Object gated = newQueue(true);
        read(gated, gate);
        cl.after(mailbox, gated, noting("gated"));
        ByteBuffer host = read(queue, null);
        cl.after(mailbox, queue, () -> ran.add(isFilled(host)));
        mailbox.close();
        assertThrows(IllegalStateException.class, () -> cl.after(mailbox, queue, noting("late")));
        cl.set(gate, 0);
        cl.finish(gated);
        assertEquals(asList(true), ran.soFar());
    }

    @Test
    void aCancelledOneStaysReachableUntilItsWorkHasEnded() {
        Driver.assumeThreads();
        Object gate = cl.newGate();
        command(queue, gate);
        cl.after(mailbox, queue, census.watch(noting("task")));
        mailbox.cancelPending();
        assertEquals(asList(0L, 1L), asList(mailbox.pending(), census.survivors()));
        cl.set(gate, 0);
        census.assertCollected();
        assertEquals(0, mailbox.drain() + ran.size());
    }

    @Test
    void aTraceHasASliceForEach(@TempDir Path folder) throws Exception {
        Clarion.startTrace(folder.resolve("trace.json"));
        try {
            for (int i = 0; i < 3; i++) cl.after(mailbox, queue, NOTHING);
            awaitIdle();
        } finally {
            Clarion.stopTrace();
        }
        Trace trace = new Trace(folder.resolve("trace.json"));
        assertEquals(asList(3, 3), asList(trace.callbackNames().size(), trace.arrowEnds("f", "registered").size()));
    }

    @Test
    void theyMakeNoGarbage() {
        AtomicInteger left = new AtomicInteger();
        Runnable task = left::decrementAndGet;
        assertEquals(0, Garbage.inSteadyState(() -> Garbage.of(() -> {
            left.set(1000);
            for (int i = 0; i < 500; i++) cl.after(mailbox, queue, task, task);
            while (left.get() > 0) mailbox.drain();
        }, Thread.currentThread())));
    }
}
