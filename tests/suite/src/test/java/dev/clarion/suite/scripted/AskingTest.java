package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.driver.Call;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;

/** A drain asks the driver: only as much as it must, and with true statuses on every driver. */
class AskingTest extends ScriptedTest {
    private final Mailbox mailbox = new Mailbox();
    private final Heard<Integer> statuses = new Heard<>();
    private final ObjIntConsumer<CLEvent> record = (event, status) -> statuses.add(status);

    @AfterEach
    void close() {
        mailbox.cancelPending();
        mailbox.close();
    }

    @Test
    void aDrainAsksOneQuestionHoweverManyArePending() {
        Setting.COUNTS_CALLS.on();
        long callbacks = Call.EVENT_CALLBACK_SET.count();
        Markers.each(rig.queue, 100_000, (marker, index) -> mailbox.onComplete(marker, record));
        long queries = Call.STATUS_QUERY.count();
        assertEquals(0, mailbox.drain());
        assertEquals(queries + 1, Call.STATUS_QUERY.count());
        assertEquals(callbacks, Call.EVENT_CALLBACK_SET.count());
    }

    @ParameterizedTest
    @EnumSource
    void eachEventHasItsOwnTrueStatus(Pose pose) {
        Rig mine = rigOn(pose);
        List<Long> tickets = new ArrayList<>();
        List<Integer> outcomes = asList(CL_COMPLETE, CL_OUT_OF_RESOURCES, CL_COMPLETE, CL_OUT_OF_HOST_MEMORY);
        for (int outcome : outcomes) {
            Markers.each(mine.queue, 1, (marker, index) -> {
                mailbox.onComplete(marker, record);
                tickets.add(mailbox.track(marker));
            });
            DriverThreads.inline().finish(outcome);
        }
        assertEquals(outcomes, tickets.stream().map(mailbox::status).collect(toList()));
        assertEquals(4, mailbox.drain());
        assertEquals(outcomes, statuses.soFar());
    }

    @Test
    void onIntelASuccessWaitsForItsCallback() {
        Rig intel = rigOn(Pose.INTEL);
        CLEvent upload = intel.upload(null);
        DriverThreads.inline().finish(CL_OUT_OF_RESOURCES);
        Setting.DEFER_LATE_EVENT_CALLBACKS.on();
        mailbox.onComplete(upload, record);
        long ticket = mailbox.track(upload);
        assertEquals(asList(0, Mailbox.PENDING), asList(mailbox.drain(), mailbox.status(ticket)));
        runDeferred();
        assertEquals(asList(1, CL_OUT_OF_RESOURCES), asList(mailbox.drain(), mailbox.status(ticket)));
        assertEquals(CL_OUT_OF_RESOURCES, statuses.awaitOne());
    }

    @ParameterizedTest
    @EnumSource
    void aSleeperIsWokenByAFailureAndDoesNotSpin(Pose pose) throws Exception {
        mailbox.onComplete(rigOn(pose).upload(null), record);
        Heard<Thread> threads = new Heard<>();
        Future<Integer> waiter = Threads.start(() -> {
            threads.add(Thread.currentThread());
            return mailbox.awaitAndDrain(1, TimeUnit.DAYS);
        });
        Thread sleeper = threads.awaitOne();
        LongSupplier sleeps = () -> ManagementFactory.getThreadMXBean().getThreadInfo(sleeper.getId()).getWaitedCount();
        Await.until("it to stay asleep", () -> {
            long before = sleeps.getAsLong();
            Await.elapsed(TimeUnit.MILLISECONDS.toNanos(120));
            return sleeper.getState() == Thread.State.TIMED_WAITING && sleeps.getAsLong() == before;
        });
        driver.finish(CL_OUT_OF_RESOURCES);
        assertEquals(1, Await.result(waiter));
        assertTrue(statuses.awaitOne() < 0);
    }

    @Test
    void closingWaitsForWhatIsAheadOfAGateAndCancelsWhatIsBehind() throws Exception {
        CompletableFuture<CLEvent> ahead = Futures.of(rig.upload(null), mailbox);
        CompletableFuture<CLEvent> behind = Futures.of(rig.upload(rig.userEvent()), mailbox);
        Future<?> closing = Threads.start(mailbox::close);
        Await.elapsed(TimeUnit.MILLISECONDS.toNanos(200));
        assertFalse(closing.isDone() || behind.isDone());
        complete();
        Await.result(closing);
        assertTrue(ahead.get().isValid() && behind.isCancelled());
    }

    @Test
    void closingRunsWorkWhoseGateAHandlerOpens() throws Exception {
        CLEvent gate = rig.userEvent();
        mailbox.onComplete(rig.upload(null), (event, status) -> check(clSetUserEventStatus(gate, CL_COMPLETE)));
        mailbox.onComplete(rig.upload(gate), record);
        Future<?> closing = Threads.start(mailbox::close);
        while (!closing.isDone()) complete();
        assertEquals(singletonList(CL_COMPLETE), statuses.soFar());
    }

    @Test
    void aCancelledBuildThatHasNotBegunIsSkipped() throws Exception {
        Setting.BUILDS_BLOCK.on();
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            Futures.build(rig.program(GOOD_SOURCE), "", mailbox);
        }
        CLProgram outdated = rig.program(GOOD_SOURCE);
        Futures.build(outdated, "", mailbox).cancel(false);
        Setting.BUILDS_BLOCK.off();
        assertTrue(mailbox.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
        assertEquals(CL_BUILD_NONE, outdated.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS));
    }

    @Test
    void messagesPastTheBoundAreDroppedAndCountedAndTheHandlerIsToldOnce() {
        Heard<String> heard = new Heard<>();
        Rig noisy = newRig(onError(heard::add));
        mailbox.route(noisy.context);
        for (int flood = 1; flood <= 2; flood++) {
            driver.reportError(noisy.context.getPointer(), terminated("noise"), 12_000);
            driver.await();
            mailbox.execute(() -> heard.add("task"));
            mailbox.drain();
            List<String> texts = heard.take(10_003 - flood);
            assertEquals(nCopies(10_000, "noise"), texts.subList(0, 10_000));
            assertMentions(texts.get(10_000), flood == 1 ? "dropped" : "task");
            assertEquals(2000 * flood, growth(Statistics::droppedMessages));
        }
    }
}
