package dev.clarion.suite.rig;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clean-ups and the end of a level, on either binding. */
public abstract class CleanUpCases extends BindingFixture {
    enum Way { TASK, EVENT, UNORDERED_TASK, UNORDERED_EVENT }

    protected CleanUpCases(MailboxBinding binding) {
        super(binding);
    }

    @BeforeEach
    void needsRealDriver() {
        assumeRealDriver();
    }

    @ParameterizedTest
    @EnumSource
    void itFollowsItsHandlerEvenIfThatThrows(Way way) throws InterruptedException {
        assertTrue(add(way, null, () -> {
            ran.add("handler");
            throw new IllegalStateException();
        }));
        awaitIdle();
        assertEquals(asList("handler", "clean-up here"), ran.soFar());
        uncaught.take(1);
    }

    @ParameterizedTest
    @EnumSource
    void itTakesThePlaceOfACancelledHandler(Way way) throws InterruptedException {
        Object gate = cl.newGate();
        add(way, gate, noting("handler"));
        mailbox.cancelPending();
        mailbox.cancelPending();
        assertStaysPending(1);
        cl.set(gate, 0);
        awaitIdle();
        assertEquals(asList("clean-up here"), ran.soFar());
    }

    @ParameterizedTest
    @EnumSource
    void itOutlivesItsMailbox(Way way) throws InterruptedException {
        Driver.assumeThreads();
        Object gate = cl.newGate();
        add(way, gate, noting("handler"));
        mailbox.cancelAndClose();
        assertFalse(add(way, gate, noting("late handler")));
        assertStaysPending(2);
        assertEquals(emptyList(), ran.soFar());
        cl.set(gate, 0);
        awaitIdle();
        assertEquals(asList("clean-up elsewhere", "clean-up elsewhere"), ran.soFar());
    }

    @ParameterizedTest
    @EnumSource
    void closingAfterTheWorkHasEndedLosesNone(Way way) throws InterruptedException {
        Object gate = cl.newGate();
        add(way, gate, noting("handler"));
        cl.set(gate, 0);
        mailbox.cancelAndClose();
        awaitIdle();
        assertEquals(asList("clean-up elsewhere"), ran.soFar());
    }

    @Test
    void withoutOrderItDoesNotWaitForLaterWorkThatWasCancelledFirst() throws InterruptedException {
        Driver.assumeThreads();
        Object on = newQueue(false);
        Object gate = cl.newGate();
        cl.after(mailbox, on, NOTHING, () -> ran.add(cl.set(gate, 0)));
        Mailbox other = new Mailbox();
        cl.onEnd(other, command(on, gate), NOTHING);
        other.cancelAndClose();
        mailbox.cancelAndClose();
        awaitIdle();
        assertEquals(asList(0), ran.soFar());
    }

    @Test
    void aHandlerMayEndItsOwnLevel() throws InterruptedException {
        add(Way.TASK, null, mailbox::cancelAndClose);
        cl.after(mailbox, queue, noting("next task"), NOTHING);
        awaitIdle();
        assertTrue(ran.soFar().contains("clean-up here"));
    }

    @Test
    void oneThatThrowsSparesTheRest() throws InterruptedException {
        Runnable throwing = () -> {
            throw new IllegalStateException();
        };
        cl.after(mailbox, queue, NOTHING, throwing);
        cl.after(mailbox, queue, NOTHING, noting("second"));
        mailbox.cancelAndClose();
        awaitIdle();
        assertEquals(asList("second"), ran.soFar());
        uncaught.take(1);
    }

    @ParameterizedTest(name = "and closed: {0}")
    @ValueSource(booleans = {false, true})
    void theyStayPendingWhileAnotherThreadCancels(boolean closes) throws Exception {
        Driver.assumeThreads();
        Object gate = cl.newGate();
        command(queue, gate);
        for (int i = 0; i < 5000; i++) cl.after(mailbox, queue, NOTHING, NOTHING);
        Future<?> canceller = Threads.start(closes ? (Runnable) mailbox::cancelAndClose : mailbox::cancelPending);
        long least = mailbox.pending();
        while (!canceller.isDone()) least = Math.min(least, mailbox.pending());
        cl.set(gate, 0);
        awaitIdle();
        assertEquals(5000, least);
    }

    @Test
    void levelsEndAgainstFourWorkers() throws Exception {
        Driver.assumeThreads();
        List<Object> queues = asList(newQueue(true), newQueue(true), newQueue(true), newQueue(true));
        for (int number = 0; number < 20; number++) {
            Level level = new Level();
            List<Future<?>> workers = new ArrayList<>();
            for (Object own : queues) workers.add(Threads.start(() -> level.work(own)));
            while (level.handled.get() < 20) level.scope.drain();
            level.scope.cancelAndClose();
            level.isOver.set(true);
            for (Future<?> worker : workers) Await.result(worker);
            assertTrue(level.scope.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
            assertEquals(level.begun.get(), level.cleaned.get());
        }
    }

    /** Adds a read whose clean-up tells where it runs, and fails if it is early. */
    private boolean add(Way way, Object gate, Runnable handler) {
        Object on = way == Way.TASK || way == Way.EVENT ? queue : newQueue(false);
        boolean hasEvent = way == Way.EVENT || way == Way.UNORDERED_EVENT;
        ByteBuffer host = host();
        Object event = cl.transfer(true, on, device, host, gate, hasEvent);
        Thread game = Thread.currentThread();
        Runnable cleanUp = () -> {
            assertTrue(isFilled(host));
            ran.add(Thread.currentThread() == game ? "clean-up here" : "clean-up elsewhere");
        };
        return hasEvent ? cl.onEnd(mailbox, event, handler, cleanUp) : cl.after(mailbox, on, handler, cleanUp);
    }

    private final class Level {
        final Mailbox scope = new Mailbox();
        final AtomicBoolean isOver = new AtomicBoolean();
        final AtomicInteger begun = new AtomicInteger();
        final AtomicInteger handled = new AtomicInteger();
        final AtomicInteger cleaned = new AtomicInteger();

        /** Goes on until the mailbox tells it that the level has ended. */
        void work(Object own) {
            for (boolean isOpen = true; isOpen;) {
                boolean hasEvent = begun.incrementAndGet() % 3 == 0;
                ByteBuffer host = host();
                Object event = cl.transfer(true, own, device, host, null, hasEvent);
                AtomicBoolean isClean = new AtomicBoolean();
                Runnable handler = () -> {
                    handled.incrementAndGet();
                    assertFalse(isOver.get() || isClean.get());
                };
                Runnable cleanUp = () -> {
                    cleaned.incrementAndGet();
                    assertTrue(isFilled(host) && !isClean.getAndSet(true));
                };
                isOpen = hasEvent ? cl.onEnd(scope, event, handler, cleanUp) : cl.after(scope, own, handler, cleanUp);
                if (hasEvent) cl.releaseEvent(event);
                while (scope.pending() > 200 && !isOver.get()) Thread.yield();
            }
        }
    }
}
