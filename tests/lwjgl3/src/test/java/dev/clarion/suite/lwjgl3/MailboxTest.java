package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.EventHandler;
import dev.clarion.Handles;
import dev.clarion.Mailbox;
import dev.clarion.driver.DriverObject;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Garbage;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.system.linux.DynamicLinkLoader;

/** A mailbox on raw handles. */
class MailboxTest extends RawTest {
    private final EventHandler listener = (event, status) -> statuses.add(status);

    @Test
    void oneDrainAfterFinishRunsAllInTheOrderOfTheirCommands() throws Exception {
        long[] events = LongStream.generate(raw::upload).limit(600).toArray();
        List<Integer> shuffled = IntStream.range(0, events.length).boxed().collect(Collectors.toList());
        Collections.shuffle(shuffled, new Random(1));
        List<Long> ran = new ArrayList<>();
        Thread game = Thread.currentThread();
        Threads.race(Driver.is(Driver.OCLGRIND, Driver.CLOVER) ? 1 : 3, any -> {
            for (Integer index = next(shuffled); index != null; index = next(shuffled)) {
                mailbox.onEvent(events[index], (event, status) -> {
                    assertSame(game, Thread.currentThread());
                    assertEquals(CL_COMPLETE, status | status(event));
                    ran.add(event);
                });
                check(clReleaseEvent(events[index]));
            }
        });
        check(clFinish(raw.queue));
        if (Driver.is(Driver.RUSTICL)) {
            Await.until("the statuses, which lag", () -> LongStream.of(events).allMatch(event -> status(event) == 0));
        }
        assertEquals(events.length, mailbox.drain());
        assertEquals(LongStream.of(events).boxed().collect(Collectors.toList()), ran);
    }

    private static synchronized Integer next(List<Integer> left) {
        return left.isEmpty() ? null : left.remove(left.size() - 1);
    }

    @Test
    void workThatWasNotFlushedEnds() throws Exception {
        Driver.skipOn(Driver.SCRIPTED, "it runs nothing by itself");
        mailbox.onEvent(raw.upload(), listener);
        assertTrue(mailbox.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void handlersAndTicketsHearOfFailure() {
        Driver.assumeFailureSpreads();
        long gate = raw.gate();
        long event = raw.upload(raw.queue, gate);
        mailbox.onEvent(gate, listener);
        mailbox.onEvent(event, listener);
        long ticket = mailbox.trackEvent(event);
        check(clReleaseEvent(event));
        assertEquals(Mailbox.PENDING, mailbox.status(ticket));
        raw.fail(gate);
        Await.drained(2, mailbox);
        assertTrue(statuses.await(2).stream().allMatch(status -> status < 0));
        Await.until("the ticket to fail", () -> mailbox.status(ticket) < 0);
    }

    @Test
    void aUserEventThatIsReleasedUnsetFails() {
        long gate = raw.gate();
        mailbox.onEvent(gate, listener);
        check(clRetainEvent(gate) | clReleaseEvent(gate));
        assertEquals(0, mailbox.drain());
        check(clReleaseEvent(gate));
        Await.drained(1, mailbox);
        assertTrue(statuses.awaitOne() < 0);
    }

    @Test
    void aHandlerCanQueryItsEventAfterTheContextIsReleased() {
        try (Raw level = new Raw()) {
            long event = level.upload();
            mailbox.onEvent(event, (ended, status) -> statuses.add(status(ended)));
            check(clReleaseEvent(event));
        }
        Await.drained(1, mailbox);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
    }

    @Test
    void eventsKeepTheirOrderAfterTheirQueueIsReleased() {
        long queue = raw.newQueue(0);
        long[] events = {raw.upload(queue, 0), raw.upload(queue, 0)};
        check(clFinish(queue) | clReleaseCommandQueue(queue));
        mailbox.onEvent(events[1], (event, status) -> statuses.add(1));
        mailbox.onEvent(events[0], (event, status) -> statuses.add(0));
        Await.drained(2, mailbox);
        assertEquals(Arrays.asList(0, 1), statuses.soFar());
    }

    @Test
    void closingRunsWorkUnderWayAndCancelsWhatIsGated() {
        Driver.assumeThreads();
        Driver.skipOn(Driver.SCRIPTED, "it runs nothing by itself");
        mailbox.onEvent(raw.upload(), listener);
        check(clFlush(raw.queue));
        long gate = raw.gate();
        CompletableFuture<Long> gated = Handles.future(raw.upload(raw.queue, gate), mailbox);
        mailbox.close();
        assertEquals(Collections.singletonList(CL_COMPLETE), statuses.soFar());
        assertTrue(gated.isCancelled());
        assertThrows(IllegalStateException.class, () -> mailbox.onEvent(gate, listener));
        check(clSetUserEventStatus(gate, CL_COMPLETE));
    }

    @Test
    void aNullHandleIsRefused() {
        assertEquals("The event is null",
                assertThrows(IllegalArgumentException.class, () -> mailbox.onEvent(0, listener)).getMessage());
        assertThrows(IllegalArgumentException.class, () -> mailbox.trackEvent(0));
        assertThrows(IllegalArgumentException.class, () -> Handles.allOf(new long[] {raw.upload(), 0}, mailbox));
        assertThrows(IllegalArgumentException.class, () -> Handles.build(0, null, mailbox));
        assertThrows(IllegalArgumentException.class, () -> Handles.keepAlive(0, this));
        assertThrows(IllegalArgumentException.class, () -> Handles.times(0));
        assertThrows(IllegalArgumentException.class, () -> Handles.isOutOfOrder(0));
        assertEquals(0, mailbox.pending());
    }

    @Test
    void handlersAndTicketsMakeNoGarbage() {
        Driver.skipOn(Driver.RUSTICL, "its statuses lag behind clFinish");
        int[] ran = {0};
        EventHandler counter = (event, status) -> ran[0]++;
        assertEquals(0, Garbage.inSteadyState(() -> {
            long[] events = LongStream.generate(raw::upload).limit(1000).toArray();
            check(clFinish(raw.queue));
            long bytes = Garbage.of(() -> {
                for (long event : events) {
                    mailbox.onEvent(event, counter);
                    mailbox.forget(mailbox.trackEvent(event));
                }
                mailbox.drain();
            }, Thread.currentThread());
            LongStream.of(events).forEach(event -> check(clReleaseEvent(event)));
            return bytes / events.length;
        }));
        assertEquals(5000, ran[0]);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void inAnyOrderOfCallsEachHandlerRunsOnceAndEachEventIsFreed(int seed) {
        Driver.onlyOn(Driver.SCRIPTED, "it counts its objects");
        int before = DriverObject.EVENT.alive();
        long[] queues = {raw.queue, raw.newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
        List<Long> references = new ArrayList<>();
        Random random = new Random(seed);
        int registered = 0;
        for (int step = 0; step < 20_000; step++) {
            int choice = references.isEmpty() ? 0 : random.nextInt(12);
            long event = choice < 3 ? 0 : references.get(random.nextInt(references.size()));
            if (choice < 2) references.add(raw.upload(queues[choice], 0));
            if (choice == 2) references.add(behindClarionsBack());
            if (choice == 3 && clRetainEvent(event) == CL_SUCCESS) references.add(event);
            if (choice >= 4 && choice < 8 && references.remove(event)) check(clReleaseEvent(event));
            if (choice == 8 || choice == 9) {
                mailbox.onEvent(event, (ended, status) -> statuses.add(ended == event ? status(ended) : 1));
                registered++;
            }
            if (choice == 10) check(clFinish(queues[random.nextInt(2)]));
            if (choice == 11) mailbox.drain();
        }
        check(clFinish(queues[0]) | clFinish(queues[1]) | clReleaseCommandQueue(queues[1]));
        mailbox.drain();
        references.forEach(event -> check(clReleaseEvent(event)));
        assertEquals(Collections.nCopies(registered, CL_COMPLETE), statuses.soFar());
        assertEquals(before, DriverObject.EVENT.alive());
    }

    /** As native code makes one. */
    private long behindClarionsBack() {
        PointerBuffer out = BufferUtils.createPointerBuffer(1);
        long library = ((SharedLibrary) CL.getFunctionProvider()).address();
        long function = DynamicLinkLoader.dlsym(library, "clEnqueueMarker");
        check(JNI.callPPI(raw.queue, MemoryUtil.memAddress(out), function));
        return out.get(0);
    }
}
