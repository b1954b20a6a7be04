package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.EventTimes;
import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Rig;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.CLSampler;

/** A release too many frees nothing, whatever the kind of object and the thread. */
class ReleaseTest extends MailboxFixture {
    enum Sort {
        CONTEXT(CL_INVALID_CONTEXT, rig -> rig.context, CL10::clRetainContext, CL10::clReleaseContext),
        QUEUE(CL_INVALID_COMMAND_QUEUE, rig -> rig.newQueue(0),
                CL10::clRetainCommandQueue, CL10::clReleaseCommandQueue),
        BUFFER(CL_INVALID_MEM_OBJECT, rig -> rig.buffer(64), CL10::clRetainMemObject, CL10::clReleaseMemObject),
        SAMPLER(CL_INVALID_SAMPLER, ReleaseTest::sampler, CL10::clRetainSampler, CL10::clReleaseSampler),
        PROGRAM(CL_INVALID_PROGRAM, rig -> rig.program(GOOD_SOURCE), CL10::clRetainProgram, CL10::clReleaseProgram),
        KERNEL(CL_INVALID_KERNEL, rig -> kernel(built(rig)), CL10::clRetainKernel, CL10::clReleaseKernel),
        EVENT(CL_INVALID_EVENT, Rig::finishedUpload, CL10::clRetainEvent, CL10::clReleaseEvent);

        final int invalid;
        final Function<Rig, ?> make;
        final ToIntFunction<Object> retain;
        final ToIntFunction<Object> release;

        @SuppressWarnings("unchecked")
        <T> Sort(int invalid, Function<Rig, T> make, ToIntFunction<T> retain, ToIntFunction<T> release) {
            this.invalid = invalid;
            this.make = make;
            this.retain = (ToIntFunction<Object>) retain;
            this.release = (ToIntFunction<Object>) release;
        }
    }

    @ParameterizedTest
    @EnumSource(Sort.class)
    void aReleaseTooManyIsRefused(Sort sort) {
        Object object = sort.make.apply(rig);
        check(sort.retain.applyAsInt(object));
        check(sort.release.applyAsInt(object));
        check(sort.release.applyAsInt(object));
        assertEquals(sort.invalid, sort.release.applyAsInt(object));
    }

    @ParameterizedTest
    @EnumSource(value = Sort.class, mode = EnumSource.Mode.EXCLUDE, names = "CONTEXT")
    void cleanupAfterTheContextIsRefused(Sort sort) {
        Object object = sort.make.apply(rig);
        check(sort.retain.applyAsInt(object));
        rig.close();
        assertEquals(sort.invalid, sort.release.applyAsInt(object));
    }

    @ParameterizedTest
    @EnumSource(Sort.class)
    void threadsThatRaceGetEachReferenceOnce(Sort sort) throws Exception {
        Driver.assumeThreads();
        Object object = sort.make.apply(rig);
        for (int i = 1; i < 5000; i++) check(sort.retain.applyAsInt(object));
        Supplier<Long> releases = () -> IntStream.range(0, 5000).map(i -> sort.release.applyAsInt(object))
                .filter(code -> code != sort.invalid).peek(Rig::check).count();
        CompletableFuture<Long> other = CompletableFuture.supplyAsync(releases);
        assertEquals(5000, releases.get() + Await.result(other));
    }

    @Test
    void kernelsAreReleasedOnceWhileTheirProgramIs() throws Exception {
        Driver.assumeThreads();
        for (int round = 0; round < 3; round++) {
            CLProgram program = built(rig);
            List<CLKernel> kernels = Stream.generate(() -> kernel(program)).limit(1000).collect(Collectors.toList());
            CompletableFuture<Boolean> cleaner = CompletableFuture.supplyAsync(() -> kernels.stream()
                    .mapToInt(CL10::clReleaseKernel).allMatch(code -> code == 0 || code == CL_INVALID_KERNEL));
            check(clReleaseProgram(program));
            assertTrue(Await.result(cleaner));
            assertFalse(kernels.stream().anyMatch(CLKernel::isValid));
        }
    }

    @Test
    void aSubDeviceIsCountedAndARootDeviceIsNot() {
        Driver.onlyOn(Driver.POCL, "one driver that splits devices is enough");
        PointerBuffer parts = PointerBuffer.allocateDirect(1);
        LongBuffer one = BufferUtils.createLongBuffer(4).put(0, CL12.CL_DEVICE_PARTITION_BY_COUNTS).put(1, 1);
        check(CL12.clCreateSubDevices(rig.device, one, parts, null));
        CLDevice part = rig.device.getSubCLDevice(parts.get(0));
        check(CL12.clReleaseDevice(part));
        assertEquals(CL_INVALID_DEVICE, CL12.clReleaseDevice(part));
        assertNull(rig.device.getSubCLDevice(parts.get(0)));
        check(CL12.clReleaseDevice(rig.device));
        check(CL12.clReleaseDevice(rig.device));
        assertTrue(rig.device.isValid());
    }

    @Test
    void aReleasedEventTakesNoHandlerWhoeverStillKeepsIt() {
        CLEvent gate = rig.userEvent();
        CLEvent keptByTransfer = rig.upload(gate);
        CLEvent keptByMailbox = rig.upload(gate);
        mailbox.onComplete(keptByMailbox, (event, status) -> noteThread());
        for (CLEvent event : Arrays.asList(keptByTransfer, keptByMailbox)) {
            check(clReleaseEvent(event));
            assertEquals(CL_INVALID_EVENT, clSetEventCallback(event, CL_COMPLETE, onEvent(this::noteThread)));
            assertThrows(IllegalArgumentException.class, () -> mailbox.onComplete(event, (it, status) -> noteThread()));
            assertThrows(IllegalArgumentException.class, () -> mailbox.track(event));
            assertThrows(IllegalArgumentException.class, () -> Futures.of(event, mailbox));
        }
        assertThrows(IllegalArgumentException.class, () -> EventTimes.of(keptByTransfer));
        rig.open(gate);
        Await.drained(1, mailbox);
        assertRanHere(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRegistrationThatRacesWithTheReleaseIsTakenOrRefused(boolean isUserEvent) throws Exception {
        Driver.assumeThreads();
        List<CLEvent> events = Stream.generate(() -> isUserEvent ? rig.userEvent() : rig.upload(null)).limit(3000)
                .collect(Collectors.toList());
        if (isUserEvent) events.forEach(event -> check(clSetUserEventStatus(event, CL_COMPLETE)));
        check(clFinish(rig.queue));
        AtomicInteger reached = new AtomicInteger();
        CompletableFuture<Void> cleaner = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < events.size(); i++) {
                while (reached.get() <= i) Thread.yield();
                check(clReleaseEvent(events.get(i)));
            }
        });
        int taken = 0;
        for (CLEvent event : events) {
            reached.incrementAndGet();
            try {
                mailbox.onComplete(event, (done, status) -> check(status | EventTimes.of(done).status()));
                taken++;
            } catch (IllegalArgumentException refused) {
                assertFalse(event.isValid());
            }
            while (event.isValid()) Thread.yield();
        }
        Await.result(cleaner);
        Await.drained(taken, mailbox);
    }

    @Test
    void theHandlersOfAnOutOfOrderQueueOutliveItsRelease() {
        Driver.assumeThreads();
        assumeFalse(Driver.is(Driver.SCRIPTED, Driver.RUSTICL), "it runs no such queue by itself");
        for (int round = 0; round < 20; round++) {
            CLCommandQueue queue = rig.newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
            for (int i = 0; i < 20; i++) mailbox.onComplete(rig.upload(queue, null), (event, status) -> check(status));
            check(clFlush(queue));
            check(clReleaseCommandQueue(queue));
        }
        Await.drained(400, mailbox);
    }

    @Test
    void aReleasedEventIsNotItsSuccessorAtTheSameAddress() {
        List<CLEvent> released = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            CLEvent event = rig.userEvent();
            check(clSetUserEventStatus(event, CL_COMPLETE));
            check(clReleaseEvent(event));
            released.add(event);
        }
        for (int i = 0; i < 20; i++) mailbox.track(rig.userEvent());
        released.forEach(event -> assertThrows(IllegalArgumentException.class, () -> EventTimes.of(event)));
    }

    @Test
    void aRunningHandlerMayLendItsReleasedEventToAnotherThread() {
        Driver.assumeThreads();
        Driver.assumeQueriesInHandlers();
        Heard<Integer> statuses = new Heard<>();
        CLEvent gate = rig.userEvent();
        check(clReleaseEvent(listen(rig.upload(gate), (event, status) -> {
            statuses.add(CompletableFuture.supplyAsync(() -> EventTimes.of(event).status()).join());
            mailbox.onComplete(event, (again, same) -> statuses.add(EventTimes.of(again).status()));
        })));
        rig.openAndFlush(gate);
        Await.drained(1, mailbox);
        assertEquals(Arrays.asList(CL_COMPLETE, CL_COMPLETE), statuses.soFar());
    }

    @Test
    void aHandlerQueriesItsReleasedEventInDebugMode() {
        Driver.assumeQueriesInHandlers();
        Child.assertMentions(Child.withAgent(DebugGame.class).option("-Dorg.lwjgl.util.Debug=true").succeeds(),
                "answers: [0, 0, 0, 0]", "afterwards: This CLEvent pointer is not valid");
    }

    private static CLProgram built(Rig rig) {
        Driver.assumeCompiler();
        CLProgram program = rig.program(GOOD_SOURCE);
        check(clBuildProgram(program, rig.device, "", null));
        return program;
    }

    private static CLKernel kernel(CLProgram program) {
        return clCreateKernel(program, "mark", null);
    }

    private static CLSampler sampler(Rig rig) {
        assumeTrue(!Driver.is(Driver.SCRIPTED) && rig.device.getInfoBoolean(CL_DEVICE_IMAGE_SUPPORT), "no samplers");
        return clCreateSampler(rig.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, null);
    }

    static final class DebugGame {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            Mailbox mailbox = new Mailbox();
            Heard<Integer> answers = new Heard<>();
            ObjIntConsumer<CLEvent> ask = (event, status) -> {
                event.getProfilingInfoLong(CL_PROFILING_COMMAND_END);
                answers.add(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
                answers.add(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, BufferUtils.createByteBuffer(4), null));
            };
            CLEvent gate = rig.userEvent();
            check(clReleaseEvent(listen(rig.upload(gate), ask)));
            CLEvent later = rig.upload(gate);
            mailbox.onComplete(later, ask);
            check(clReleaseEvent(later));
            rig.open(gate);
            Await.drained(1, mailbox);
            Await.count(4, answers::size);
            System.out.println("answers: " + answers.soFar());
            System.out.println("afterwards: " + assertThrows(IllegalStateException.class,
                    () -> later.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS)).getMessage());
        }
    }
}
