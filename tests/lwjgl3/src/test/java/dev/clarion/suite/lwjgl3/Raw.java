package dev.clarion.suite.lwjgl3;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Driver;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;

/** A context with a queue and a buffer, as an LWJGL 3 game has them. */
final class Raw implements AutoCloseable {
    static final int FAILURE = -5;
    static final String SOURCE = "kernel void mark(global int *out) { out[0] = 7; }";
    static final IntBuffer NO_CODE = null;

    private static final ByteBuffer PAYLOAD = BufferUtils.createByteBuffer(8);
    private static final ThreadLocal<PointerBuffer> OUT =
            ThreadLocal.withInitial(() -> BufferUtils.createPointerBuffer(1));

    final long platform;
    final long device;
    final long context;
    final long queue;
    final long buffer;

    Raw() {
        PointerBuffer id = OUT.get();
        check(clGetPlatformIDs(id, NO_CODE));
        platform = id.get(0);
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL & 0xFFFF_FFFFL, id, NO_CODE));
        device = id.get(0);
        context = clCreateContext(null, device, null, 0, NO_CODE);
        queue = newQueue(0);
        buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, NO_CODE);
    }

    static void check(int code) {
        assertEquals(CL_SUCCESS, code);
    }

    static int status(long event) {
        int[] status = new int[1];
        check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, status, null));
        return status[0];
    }

    /** The scripted driver runs nothing by itself. */
    static void flush(long queue) {
        check(clFlush(queue));
        if (Driver.is(Driver.SCRIPTED)) {
            try (DriverThreads threads = DriverThreads.fresh(1)) {
                threads.complete();
                threads.await();
            }
        }
    }

    long newQueue(long properties) {
        return clCreateCommandQueue(context, device, properties, NO_CODE);
    }

    long gate() {
        return clCreateUserEvent(context, NO_CODE);
    }

    long upload() {
        return upload(queue, 0);
    }

    /** The gate 0 is none. */
    long upload(long on, long gate) {
        PointerBuffer waitList = gate == 0 ? null : BufferUtils.createPointerBuffer(1).put(0, gate);
        check(clEnqueueWriteBuffer(on, buffer, false, 0, PAYLOAD, waitList, OUT.get()));
        return OUT.get().get(0);
    }

    /** Oclgrind passes the failure on in clFinish. Clover returns the error of waiting for the event. */
    void fail(long gate) {
        int code = clSetUserEventStatus(gate, FAILURE);
        if (!Driver.is(Driver.CLOVER)) check(code);
        clFinish(queue);
    }

    long program(String source) {
        return clCreateProgramWithSource(context, source, NO_CODE);
    }

    @Override
    public void close() {
        clFinish(queue);
        check(clReleaseMemObject(buffer) | clReleaseCommandQueue(queue) | clReleaseContext(context));
    }
}
