package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Kind;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Threads;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.SharedLibrary;

/** LWJGL 3's own callbacks, in a game that knows nothing of Clarion. */
class CallbackTest extends RawTest {
    private static final long DATA = 0x8000_1234_5678_9ABCL;

    private final Heard<Thread> threads = new Heard<>();
    private final Heard<Long> objects = new Heard<>();

    private void hear(long object, int status, long data) {
        assertEquals(DATA, data);
        objects.add(object);
        threads.add(Thread.currentThread());
        statuses.add(status);
    }

    /** Never freed, since it may still be returning when the test ends. */
    private void listen(long event) {
        check(clSetEventCallback(event, CL_COMPLETE, (ended, status, data) -> hear(ended, status, data), DATA));
    }

    @Test
    void getsItsEventAndItsUserDataOnTheDriversThread() {
        Driver.assumeThreads();
        long gate = raw.gate();
        long event = raw.upload(raw.queue, gate);
        listen(event);
        check(clReleaseEvent(event) | clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
        flush(raw.queue);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
        assertEquals(event, objects.awaitOne());
        assertFalse(threads.awaitOne().getName().matches("Clarion (courier|poller|watcher)"));
    }

    @Test
    void hearsOfFailedWork() {
        Driver.assumeFailureSpreads();
        long gate = raw.gate();
        listen(raw.upload(raw.queue, gate));
        listen(gate);
        raw.fail(gate);
        assertTrue(statuses.await(2).stream().allMatch(status -> status < 0), statuses.soFar()::toString);
    }

    @Test
    void aBlockedHandlerOfAFailureHoldsUpOneQueryAtMost() throws Exception {
        Driver.onlyOn(Driver.POCL, "the others make these callbacks themselves, or block in queries");
        CountDownLatch mayReturn = new CountDownLatch(1);
        long first = raw.gate();
        long failing = raw.gate();
        listen(raw.upload(raw.queue, first));
        long event = raw.upload(raw.queue, failing);
        check(clSetEventCallback(event, CL_COMPLETE, (ended, status, data) -> {
            hear(ended, status, data);
            Await.latch(mayReturn);
        }, DATA));
        check(clSetUserEventStatus(failing, FAILURE));
        statuses.awaitOne();
        Await.result(Threads.start(() -> IntStream.range(0, 1000).forEach(i -> assertTrue(status(event) < 0))));
        mayReturn.countDown();
        check(clSetUserEventStatus(first, CL_COMPLETE));
        statuses.await(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"finish", "wait", "query", "read"})
    void aSilentDriversCallbacksHaveRunWhenTheGameLearnsOfTheFailure(String way) {
        assumeTrue(Driver.is(Driver.POCL, Driver.RUSTICL), "the others make these callbacks themselves");
        if (way.equals("finish")) Driver.skipOn(Driver.RUSTICL, "its statuses lag behind clFinish");
        PointerBuffer list = BufferUtils.createPointerBuffer(1);
        for (int round = 1; round <= 50; round++) {
            long gate = raw.gate();
            long event = raw.upload(raw.queue, gate);
            listen(event);
            listen(gate);
            check(clFlush(raw.queue) | clSetUserEventStatus(gate, FAILURE));
            if (way.equals("finish")) clFinish(raw.queue);
            if (way.equals("wait")) clWaitForEvents(list.put(0, event));
            if (way.equals("query")) Await.until("the failure", () -> status(event) < 0);
            if (way.equals("read")) clEnqueueReadBuffer(raw.queue, raw.buffer, true, 0, new int[2], null, null);
            assertEquals(2 * round, statuses.size());
        }
    }

    @Test
    void hearsOfWorkThatFailedBeforeItWasSet() {
        Driver.skipOn(Driver.CLOVER, "Clover refuses such a callback");
        long gate = raw.gate();
        raw.fail(gate);
        listen(gate);
        assertEquals(FAILURE, statuses.awaitOne());
    }

    @Test
    void isCalledForAUserEventThatIsReleasedUnsetOnlyWhereTheDriverDoesThat() {
        long gate = raw.gate();
        listen(gate);
        check(clReleaseEvent(gate));
        awaitFreed(Kind.EVENT);
        assertEquals(Driver.is(Driver.INTEL) ? 1 : 0, statuses.size());
    }

    @Test
    void aRefusalIsTheDrivers() {
        long gate = raw.gate();
        assertEquals(CL_INVALID_VALUE, clSetEventCallback(gate, 99, (event, status, data) -> fail(), 0));
        check(clSetUserEventStatus(gate, CL_COMPLETE));
    }

    @Test
    void whatOneThrowsOnADriversThreadSparesTheNext() {
        Driver.onlyOn(Driver.SCRIPTED, "it has to be known which thread calls");
        long event = raw.upload();
        check(clSetEventCallback(event, CL_COMPLETE, (ended, status, data) -> {
            throw new ArithmeticException();
        }, 0));
        listen(event);
        flush(raw.queue);
        assertEquals(CL_COMPLETE, statuses.awaitOne());
        assertEquals(0, uncaught.size(), "LWJGL prints it, and a game's crash handler does not hear of it");
    }

    @Test
    void buildsAndDestructorsGetTheirObjects() {
        long program = raw.program(SOURCE);
        check(clBuildProgram(program, raw.device, "", (built, data) -> hear(built, 0, data), DATA));
        assertEquals(program, objects.take(1).get(0));
        long buffer = clCreateBuffer(raw.context, CL_MEM_READ_WRITE, 8, NO_CODE);
        check(clSetMemObjectDestructorCallback(buffer, (gone, data) -> hear(gone, 0, data), DATA));
        check(clReleaseMemObject(buffer) | clReleaseProgram(program));
        assertEquals(buffer, objects.awaitOne());
    }

    @Test
    void aNativeKernelGetsItsBlockWithItsBuffer() {
        Driver.assumeNativeKernels();
        ByteBuffer block = BufferUtils.createByteBuffer(16).putLong(0, DATA);
        PointerBuffer buffers = BufferUtils.createPointerBuffer(1).put(0, raw.buffer);
        PointerBuffer places = BufferUtils.createPointerBuffer(1).put(0, MemoryUtil.memAddress(block) + 8);
        check(clEnqueueNativeKernel(raw.queue, copy -> {
            MemoryUtil.memPutInt(MemoryUtil.memGetAddress(copy + 8), 42);
            hear(0, 0, MemoryUtil.memGetLong(copy));
        }, block, buffers, places, null, null));
        check(clEnqueueNativeKernel(raw.queue, none -> hear(none, 0, DATA), null, null, null, null, null));
        check(clFinish(raw.queue));
        assertEquals(Arrays.asList(0L, 0L), objects.await(2));
        int[] written = new int[2];
        check(clEnqueueReadBuffer(raw.queue, raw.buffer, true, 0, written, null, null));
        assertEquals(42, written[0]);
    }

    @Test
    void aContextsMessagesArriveWithItsUserData() {
        Driver.onlyOn(Driver.SCRIPTED, "it sends messages on demand");
        Heard<String> texts = new Heard<>();
        long context = clCreateContext(null, raw.device, (text, details, size, data) -> {
            texts.add(MemoryUtil.memASCII(text) + " " + (data == DATA));
        }, DATA, NO_CODE);
        try (DriverThreads sender = DriverThreads.fresh(1)) {
            sender.reportError(context, new byte[] {'n', 'o'}, 2);
            assertEquals(Arrays.asList("no true", "no true"), texts.await(2));
        }
        check(clReleaseContext(context));
    }

    @Test
    void theProviderIsStillALibraryAndThePlatformsCapabilitiesLoad() {
        assertTrue(((SharedLibrary) CL.getFunctionProvider()).getName().contains("OpenCL"));
        assertTrue(CL.createPlatformCapabilities(raw.platform).OpenCL11);
    }
}
