package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Kind;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLNativeKernel;

/** A native kernel sees the real memory of its buffers, and never more than there is. */
class NativeKernelTest extends OpenCLTest {
    private final Heard<Integer> runs = new Heard<>();

    @BeforeEach
    void needsNativeKernels() {
        Driver.assumeNativeKernels();
    }

    @Test
    void readsEachBufferAtTheSizeAskedFor() {
        CLMem[] memory = {filled(64, 11), filled(64, 22), filled(4096, 33)};
        Heard<ByteBuffer> copies = new Heard<>();
        check(run(memory, new long[] {64, 7, 4096}, buffers -> {
            for (ByteBuffer buffer : buffers) copies.add(ByteBuffer.allocate(buffer.capacity()).put(buffer));
        }));
        List<ByteBuffer> seen = copies.await(3);
        assertArrayEquals(bytes(64, 11), seen.get(0).array());
        assertArrayEquals(bytes(7, 22), seen.get(1).array());
        assertArrayEquals(bytes(4096, 33), seen.get(2).array());
    }

    @Test
    void whatItWritesIsInTheBuffer() {
        CLMem memory = filled(64, 0);
        check(run(new CLMem[] {memory}, new long[] {64}, buffers -> buffers[0].put(bytes(64, 5))));
        ByteBuffer read = BufferUtils.createByteBuffer(64);
        check(clEnqueueReadBuffer(rig.queue, memory, CL_TRUE, 0, read, null, null));
        assertEquals(ByteBuffer.wrap(bytes(64, 5)), read);
    }

    @Test
    void theEventThatTheGameAsksForIsItsOwn() {
        CLEvent gate = rig.userEvent();
        CLNativeKernel kernel = nativeKernel(buffers -> runs.add(1));
        CLEvent done = enqueue(rig.queue, out -> clEnqueueNativeKernel(rig.queue, kernel, null, null, list(gate), out));
        listen(done, () -> runs.add(2));
        rig.open(gate);
        assertEquals(asList(1, 2), runs.await(2));
        awaitFreed(Kind.NATIVE_KERNEL);
        assertEquals(CL_COMPLETE, done.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        check(clReleaseEvent(done));
    }

    @ParameterizedTest
    @ValueSource(longs = {65, -1, 1L << 31, (1L << 32) + 64, Long.MAX_VALUE})
    void aSizeBeyondTheBufferIsRefusedBeforeAnythingRuns(long size) {
        CLMem[] memory = {filled(64, 1), filled(64, 2)};
        assertEquals(CL_INVALID_VALUE, run(memory, new long[] {64, size}, buffers -> runs.add(1)));
        census.assertCollected();
        assertEquals(0, runs.size());
    }

    @Test
    void aKernelBehindAFailedEventNeverRunsAndIsFreed() {
        Driver.skipOn(Driver.POCL, "PoCL 3.1 aborts when a native kernel waits on a user event that fails");
        CLEvent gate = rig.userEvent();
        check(clEnqueueNativeKernel(
                rig.queue, census.watch(nativeKernel(buffers -> runs.add(1))), null, null, list(gate), null));
        rig.fail(gate);
        census.assertCollected();
        assertEquals(0, runs.size());
    }

    private int run(CLMem[] memory, long[] sizes, Consumer<ByteBuffer[]> body) {
        int code = clEnqueueNativeKernel(rig.queue, census.watch(nativeKernel(body)), memory, sizes, null, null);
        check(clFinish(rig.queue));
        return code;
    }

    private CLMem filled(int size, int value) {
        ByteBuffer data = BufferUtils.createByteBuffer(size);
        data.duplicate().put(bytes(size, value));
        return clCreateBuffer(rig.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, data, null);
    }

    private static byte[] bytes(int size, int value) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
