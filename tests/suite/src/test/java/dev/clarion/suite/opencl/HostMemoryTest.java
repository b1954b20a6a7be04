package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Garbage;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Rig;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.api.CLBufferRegion;
import org.lwjgl.opencl.api.CLImageFormat;

/** A direct buffer lives for as long as the driver may use its memory, and no longer. */
class HostMemoryTest extends MailboxFixture {
    private static final int BYTES = 256;
    /** Enough to be let go without the game waiting. */
    private static final int HEAVY = 256 << 10;
    private static final int SIDE = 8;

    private final CLMem device = rig.buffer(BYTES);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyOverloadKeepsItsBufferUntilItsCommandHasEnded(boolean withEvent) throws Exception {
        CLEvent gate = rig.userEvent();
        CLMem image = hasImages() ? image(CL_MEM_READ_WRITE, null) : null;
        String kinds = Driver.is(Driver.SCRIPTED) ? "Buffer" : image == null ? "Buffer(Rect)?" : "Buffer(Rect)?|Image";
        List<Method> transfers = overloads("clEnqueue(Read|Write)(" + kinds + ")");
        for (Method transfer : transfers) enqueueWith(transfer, image, gate, withEvent);
        assertTrue(transfers.size() >= 12);
        assertEquals(transfers.size(), census.survivors());
        rig.open(gate);
        census.assertCollected();
    }

    @Test
    void aDroppedBufferIsUploadedWhole() {
        CLEvent gate = rig.userEvent();
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(7)), list(gate), null));
        census.survivors();
        List<ByteBuffer> others = Stream.generate(() -> filled(9)).limit(200).collect(Collectors.toList());
        rig.open(gate);
        check(clEnqueueReadBuffer(rig.queue, device, CL_TRUE, 0, others.get(0), null, null));
        assertEquals(filled(7), others.get(0));
    }

    /** The JDK collects only once before it gives up on an allocation. */
    @ParameterizedTest
    @ValueSource(strings = {"finish", "wait", "waitForList", "read", "query", "handler", "drain", "ticket"})
    void theBufferIsFreeOnceTheGameKnowsThatTheCommandHasEnded(String way) throws Exception {
        Driver.skipOn(Driver.RUSTICL, "Rusticl's statuses lag behind its waits");
        assumeFalse(way.equals("read") && Driver.is(Driver.CLOVER), "Clover ends no command before a flush");
        CLEvent gate = rig.userEvent();
        CLEvent write = enqueue(rig.queue,
                out -> clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(1)), list(gate), out));
        Heard<Long> survivors = new Heard<>();
        Runnable count = () -> survivors.add(census.survivors());
        if (way.equals("handler")) listen(write, count);
        if (way.equals("drain")) mailbox.onComplete(write, (event, status) -> count.run());
        long ticket = mailbox.track(write);
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        if (way.matches("query|handler|drain|ticket")) Rig.flush(rig.queue);
        if (way.equals("finish")) check(clFinish(rig.queue));
        if (way.equals("wait")) check(clWaitForEvents(write));
        if (way.equals("waitForList")) check(clWaitForEvents(list(write)));
        if (way.equals("read")) check(clEnqueueReadBuffer(rig.queue, device, CL_TRUE, 0, filled(0), null, null));
        if (way.equals("query")) Await.until("the end", () -> write.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS) == 0);
        if (way.equals("ticket")) Await.until("the end", () -> mailbox.status(ticket) == CL_COMPLETE);
        if (way.equals("drain")) Await.drained(1, mailbox);
        else if (!way.equals("handler")) count.run();
        Await.count(1, survivors::size);
        assertEquals(0, survivors.soFar().get(0));
    }

    @Test
    void aTransferOutlivesItsQueueAndItsReleasedEvent() {
        Driver.assumeThreads();
        Driver.skipOn(Driver.INTEL, "releasing a queue waits for its commands");
        CLCommandQueue queue = rig.newQueue(0);
        CLEvent gate = rig.userEvent();
        check(clReleaseEvent(enqueue(queue,
                out -> clEnqueueReadBuffer(queue, device, CL_FALSE, 0, census.watch(filled(1)), list(gate), out))));
        check(clEnqueueReadBuffer(queue, device, CL_FALSE, 0, census.watch(heavy()), null, null));
        check(clReleaseCommandQueue(queue));
        assertEquals(2, census.survivors());
        rig.openAndFlush(gate);
        census.assertCollected();
    }

    @Test
    void aStalledTransferOfAnOutOfOrderQueueHoldsUpNoOther() {
        Driver.assumeThreads();
        assumeFalse(Driver.is(Driver.SCRIPTED, Driver.RUSTICL, Driver.NVIDIA), "it runs all commands in order");
        CLCommandQueue queue = rig.newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 40; i++) rig.upload(queue, gate);
        check(clEnqueueWriteBuffer(queue, device, CL_FALSE, 0, census.watch(heavy()), null, null));
        check(clFlush(queue));
        census.assertCollected();
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        check(clFinish(queue));
    }

    @Test
    void aFailedTransferLetsGo() {
        Driver.assumeFailureSpreads();
        Driver.skipOn(Driver.OCLGRIND, "there a wait does not show that the commands behind a failure have ended");
        CLEvent gate = rig.userEvent();
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(1)), list(gate), null));
        assertNotEquals(CL_SUCCESS,
                clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, BYTES, census.watch(filled(1)), null, null));
        assertEquals(1, census.survivors());
        rig.fail(gate);
        census.assertCollected();
    }

    @Test
    void aCancelledHeavyTransferLetsGoWithNoWait() {
        Driver.assumeThreads();
        CLEvent gate = rig.userEvent();
        rig.upload(gate);
        PointerBuffer event = PointerBuffer.allocateDirect(1);
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(heavy()), list(gate), event));
        check(clSetUserEventStatus(gate, FAILURE));
        flush(rig.queue);
        census.assertCollected();
        clFinish(rig.queue);
    }

    @Test
    void aTransferThatWaitsForAnotherQueuesAbandonedWorkLetsGo() {
        assumeTrue(Driver.is(Driver.POCL, Driver.RUSTICL), "the others have the event failed, or cannot end such work");
        CLEvent gate = rig.userEvent();
        CLEvent stranded = rig.upload(rig.newQueue(0), gate);
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(heavy()), list(stranded), null));
        check(clReleaseEvent(gate));
        census.assertCollected();
    }

    @Test
    void aTransferBehindAnAbandonedUserEventLetsGo() {
        Driver.skipOn(Driver.OCLGRIND, "Oclgrind spins when a queue with stuck work is released");
        Driver.skipOn(Driver.SCRIPTED, "an untried driver may count the command as a holder of the event");
        CLEvent gate = rig.userEvent();
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(1)), list(gate), null));
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(1)), null, null));
        rig.close();
        census.assertCollected();
    }

    @Test
    void aReusedBufferIsKeptUntilItsLastTransferHasEnded() {
        ByteBuffer[] host = {census.watch(filled(1))};
        writeOften(rig.queue, host[0]);
        CLEvent earlier = rig.upload(null);
        check(clWaitForEvents(earlier));
        CLEvent gate = rig.userEvent();
        rig.upload(gate);
        writeOften(rig.queue, host[0]);
        host[0] = null;
        assertEquals(CL_COMPLETE, earlier.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        assertEquals(1, census.survivors());
        rig.open(gate);
        census.assertCollected();
    }

    @Test
    void aGameThatNeverWaitsHoldsLittle() {
        for (int i = 0; i < 4000; i++) {
            check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, census.watch(filled(1)), null, null));
        }
        Rig.flush(rig.queue);
        Await.until("the buffers to be let go", () -> census.survivors() * BYTES < HEAVY);
    }

    @Test
    void queuesThatAreReleasedUnfinishedDoNotPileUpBuffers() {
        Driver.assumeThreads();
        for (int i = 0; i < 40; i++) {
            CLCommandQueue queue = rig.newQueue(0);
            writeOften(queue, census.watch(filled(1)));
            check(clReleaseCommandQueue(queue));
        }
        Rig.flush(rig.queue);
        Await.until("the buffers to be let go", () -> census.survivors() <= 1);
    }

    @Test
    void aContextEndsWithItsReusedBuffersAfterAFailure() {
        Driver.assumeFailureSpreads();
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver runs no command by itself");
        writeOften(rig.queue, census.watch(filled(1)));
        check(clWaitForEvents(rig.upload(null)));
        CLEvent gate = rig.userEvent();
        CLEvent failing = rig.upload(gate);
        check(clSetUserEventStatus(gate, FAILURE));
        clWaitForEvents(failing);
        clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, census.watch(filled(7)), null);
        rig.close();
        census.assertCollected();
    }

    @Test
    void aGameThatReusesItsBuffersMakesNoGarbage() {
        ByteBuffer host = filled(1);
        Runnable frame = () -> {
            for (int i = 0; i < 100; i++) check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, host, null, null));
            check(clFinish(rig.queue));
        };
        assertEquals(0, Garbage.inSteadyState(() -> Garbage.of(frame, Thread.currentThread())));
    }

    @Test
    void hostMemoryLivesUntilItsBufferAndItsSubBuffersAreDestroyed() {
        CLMem whole = clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, census.watch(filled(7).asIntBuffer()), null);
        CLMem last = Driver.is(Driver.SCRIPTED) ? whole
                : whole.createSubBuffer(CL_MEM_READ_WRITE, CL11.CL_BUFFER_CREATE_TYPE_REGION,
                        new CLBufferRegion(0, BYTES), null);
        if (last != whole) check(clReleaseMemObject(whole));
        assertEquals(1, census.survivors());
        ByteBuffer back = filled(0);
        check(clEnqueueReadBuffer(rig.queue, last, CL_TRUE, 0, back, null, null));
        assertEquals(filled(7), back);
        assertEquals(0, growth(statistics -> statistics.registered(Kind.BUFFER_DESTRUCTOR)));
        check(clReleaseMemObject(last));
        census.assertCollected();
    }

    @Test
    void hostMemoryOfAnImageLivesUntilItsContextEnds() {
        assumeTrue(hasImages(), "the device has no images");
        assertTrue(image(CL_MEM_USE_HOST_PTR, census.watch(filled(7))).isValid());
        CLImageFormat format = new CLImageFormat(CL_RGBA, CL_UNSIGNED_INT8);
        CLMem.createImage3D(rig.context, CL_MEM_USE_HOST_PTR, format, 4, 4, 4, 0, 0, census.watch(filled(7)), null);
        ByteBuffer packed = BufferUtils.createByteBuffer(8).putInt(0, CL_RGBA).putInt(4, CL_UNSIGNED_INT8);
        clCreateImage2D(rig.context, CL_MEM_USE_HOST_PTR, packed, SIDE, SIDE, 0, census.watch(filled(7)), null);
        assertEquals(3, census.survivors());
        rig.close();
        census.assertCollected();
    }

    @Test
    void copiedHostMemoryIsNotKept() {
        assertTrue(clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, census.watch(filled(7)), null).isValid());
        assertEquals(0, census.survivors());
    }

    private void writeOften(CLCommandQueue queue, ByteBuffer host) {
        for (int i = 0; i < 12; i++) check(clEnqueueWriteBuffer(queue, device, CL_FALSE, 0, host, null, null));
    }

    private boolean hasImages() {
        return !Driver.is(Driver.SCRIPTED) && rig.device.getInfoBoolean(CL_DEVICE_IMAGE_SUPPORT);
    }

    private CLMem image(long flags, ByteBuffer host) {
        CLImageFormat format = new CLImageFormat(CL_RGBA, CL_UNSIGNED_INT8);
        return CLMem.createImage2D(rig.context, flags, format, SIDE, SIDE, 0, host, null);
    }

    private static List<Method> overloads(String names) {
        return Stream.of(CL10.class, CL11.class).flatMap(owner -> Stream.of(owner.getMethods()))
                .filter(method -> method.getName().matches(names)).collect(Collectors.toList());
    }

    /** Every number is 0, every origin too, and the region is one element. */
    private void enqueueWith(Method transfer, CLMem image, CLEvent gate, boolean withEvent) throws Exception {
        Class<?>[] types = transfer.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 3; i < types.length - 3; i++) {
            long each = types[i + 1] == long.class ? 1 : 0;
            arguments[i] = types[i] == long.class ? (Object) 0L
                    : PointerBuffer.allocateDirect(3).put(0, each).put(1, each).put(2, each);
        }
        arguments[0] = rig.queue;
        arguments[1] = transfer.getName().endsWith("Image") ? image : device;
        arguments[2] = CL_FALSE;
        Class<?> kind = types[types.length - 3];
        arguments[types.length - 3] = census.watch(kind == ByteBuffer.class
                ? filled(1) : ByteBuffer.class.getMethod("as" + kind.getSimpleName()).invoke(filled(1)));
        arguments[types.length - 2] = list(gate);
        arguments[types.length - 1] = withEvent ? PointerBuffer.allocateDirect(1) : null;
        check((Integer) transfer.invoke(null, arguments));
    }

    private static ByteBuffer heavy() {
        return (ByteBuffer) BufferUtils.createByteBuffer(HEAVY).limit(BYTES);
    }

    private static ByteBuffer filled(int value) {
        ByteBuffer buffer = BufferUtils.createByteBuffer(BYTES);
        for (int i = 0; i < BYTES; i++) buffer.put(i, (byte) value);
        return buffer;
    }
}
