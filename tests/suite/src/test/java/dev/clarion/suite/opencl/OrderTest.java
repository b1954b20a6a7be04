package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Futures;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Threads;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** A mailbox keeps the order of a queue's commands, and that of its tasks and messages. */
class OrderTest extends MailboxFixture {
    private static final int COMMANDS = 300;

    private final Heard<Integer> order = new Heard<>();

    enum Way { HANDLER, ROUTED, FUTURE, FUTURE_ON_ANOTHER_EXECUTOR }

    @ParameterizedTest
    @EnumSource
    void whateverTheOrderAndThreadOfRegistration(Way way) throws Exception {
        if (way == Way.ROUTED) mailbox.route(rig.context);
        CLEvent gate = rig.userEvent();
        List<CLEvent> events = IntStream.range(0, COMMANDS).mapToObj(i -> rig.upload(i == 0 ? gate : null))
                .collect(toList());
        List<Integer> shuffled = numbers(COMMANDS);
        Collections.shuffle(shuffled, new Random(way.ordinal()));
        for (int half = 0; half < 2; half++) {
            List<Integer> mine = shuffled.subList(half * COMMANDS / 2, (half + 1) * COMMANDS / 2);
            Await.result(Threads.start(() -> mine.forEach(index -> register(way, events.get(index), index))));
            assertEquals(0, mailbox.drain());
        }
        rig.open(gate);
        if (Driver.is(Driver.RUSTICL)) events.forEach(event -> check(clWaitForEvents(event)));
        assertEquals(way == Way.FUTURE_ON_ANOTHER_EXECUTOR ? 0 : COMMANDS, mailbox.drain());
        assertEquals(numbers(COMMANDS), order.await(COMMANDS));
    }

    @Test
    void acrossDrainsWhoseBudgetRunsOutAndLateRegistrations() {
        List<CLEvent> events = Stream.generate(rig::finishedUpload).limit(40).collect(toList());
        for (int index = 0; index < 40; index += 2) register(Way.HANDLER, events.get(index), index);
        for (int index = 1; index < 40; index += 2) {
            assertEquals(1, mailbox.drainFor(0, TimeUnit.SECONDS));
            register(Way.HANDLER, events.get(index), index);
            assertEquals(1, mailbox.drainFor(0, TimeUnit.SECONDS));
        }
        assertEquals(numbers(40), order.soFar());
    }

    @Test
    void alsoForEventsThatAreLookedUpLate() {
        Driver.skipOn(Driver.CLOVER, "Clover has only OpenCL 1.1");
        long[] markers = new long[10];
        PointerBuffer out = PointerBuffer.allocateDirect(1);
        for (int index = 0; index < markers.length; index++) {
            check(clEnqueueMarkerWithWaitList(rig.queue, null, out));
            markers[index] = out.get(0);
        }
        for (int index = 9; index >= 0; index--) register(Way.HANDLER, rig.queue.getCLEvent(markers[index]), index);
        check(clFinish(rig.queue));
        mailbox.drain();
        assertEquals(numbers(10), order.soFar());
    }

    @ParameterizedTest(name = "out of order: {0}")
    @ValueSource(booleans = {false, true})
    void afterFinishOneDrainRunsAll(boolean outOfOrder) {
        Driver.skipOn(Driver.RUSTICL, "Rusticl's clFinish returns before its events say that they have ended");
        CLCommandQueue queue = rig.newQueue(outOfOrder ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
        assumeTrue(queue.isValid(), "the device has no such queue");
        for (int frame = 0; frame < 300; frame++) {
            for (int i = 0; i < 4; i++) {
                CLEvent upload = rig.upload(queue, null);
                register(Way.HANDLER, upload, i);
                check(clReleaseEvent(upload));
            }
            check(clFinish(queue));
            assertEquals(4, mailbox.drain());
        }
    }

    @Test
    void oneUserEventDoesNotHoldUpAnother() {
        List<CLEvent> gates = Stream.generate(rig::userEvent).limit(5).collect(toList());
        for (int index = 0; index < 5; index++) register(Way.HANDLER, gates.get(index), index);
        for (int index : new int[] {3, 1, 4, 0, 2}) {
            rig.open(gates.get(index));
            Await.drained(1, mailbox);
        }
        assertEquals(asList(3, 1, 4, 0, 2), order.soFar());
    }

    @Test
    void tasksOfManyThreadsAndADriversCallbacksRunAsTheyWerePosted() throws Exception {
        mailbox.route(rig.context);
        for (int index : numbers(60)) {
            if (index % 3 == 0) {
                CLMem buffer = rig.buffer(8);
                check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> order.add(index))));
                check(clReleaseMemObject(buffer));
                awaitBacklog(index + 1);
            } else {
                Await.result(Threads.start(() -> mailbox.execute(() -> order.add(index))));
            }
        }
        assertEquals(60, mailbox.drain());
        assertEquals(numbers(60), order.soFar());
    }

    @Test
    void neitherAListNorTheTasksStarveUnderASpentBudget() {
        for (int index = 0; index < 100; index++) register(Way.HANDLER, rig.finishedUpload(), 0);
        for (int index = 0; index < 100; index++) mailbox.execute(() -> order.add(1));
        for (int frame = 0; frame < 10; frame++) mailbox.drainFor(0, TimeUnit.SECONDS);
        assertEquals(5, Collections.frequency(order.soFar(), 1));
        assertEquals(5, Collections.frequency(order.soFar(), 0));
    }

    private void register(Way way, CLEvent event, int index) {
        if (way == Way.HANDLER) {
            mailbox.onComplete(event, (done, status) -> order.add(index));
        } else if (way == Way.ROUTED) {
            listen(event, () -> order.add(index));
        } else {
            Futures.of(event, way == Way.FUTURE ? mailbox : Runnable::run).thenRun(() -> order.add(index));
        }
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().collect(toList());
    }
}
