package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static java.util.Collections.singletonList;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.driver.DriverThreads;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;
import org.lwjgl.PointerWrapper;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLCompileProgramCallback;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLContextCallback;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLLinkProgramCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLPlatform;
import org.lwjgl.opencl.CLProgram;

/** A context and a queue on the first device, used through the stock API alone. */
public final class Rig implements AutoCloseable {
    public static final String GOOD_SOURCE = "kernel void mark(global int *out) { out[0] = 1; }";
    public static final String BAD_SOURCE = "#error this is not a kernel";
    public static final String UNLINKABLE_SOURCE =
            "int missing(void); kernel void mark(global int *out) { out[0] = missing(); }";
    public static final int FAILURE = -42;

    private static final ByteBuffer PAYLOAD = BufferUtils.createByteBuffer(64);
    private static final ThreadLocal<PointerBuffer> EVENT_OUT =
            ThreadLocal.withInitial(() -> PointerBuffer.allocateDirect(1));

    public final CLPlatform platform = platform();
    public final CLDevice device = platform.getDevices(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU).get(0);
    public final CLContext context;
    public final CLCommandQueue queue;
    private final CLMem scratch;

    public Rig() {
        this(null);
    }

    public Rig(CLContextCallback onError) {
        IntBuffer error = BufferUtils.createIntBuffer(1);
        try {
            // As games do. It goes past CL10's public methods.
            context = CLContext.create(platform, singletonList(device), onError, error);
        } catch (LWJGLException e) {
            throw new IllegalStateException(e);
        }
        check(error.get(0));
        queue = newQueue(0);
        scratch = buffer(PAYLOAD.capacity());
    }

    public static CLPlatform platform() {
        try {
            CL.create();
        } catch (LWJGLException e) {
            throw new IllegalStateException(e);
        }
        return CLPlatform.getPlatforms().get(0);
    }

    public PointerBuffer properties() {
        return PointerBuffer.allocateDirect(3).put(0, CL_CONTEXT_PLATFORM).put(1, platform.getPointer());
    }

    public CLCommandQueue newQueue(long properties) {
        return clCreateCommandQueue(context, device, properties, null);
    }

    public CLMem buffer(long bytes) {
        return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, null);
    }

    public CLProgram program(String source) {
        return clCreateProgramWithSource(context, source, null);
    }

    public CLEvent userEvent() {
        return clCreateUserEvent(context, null);
    }

    /** Compiles without linking. The binding insists on one header, so it gets an empty one. */
    public int compile(CLProgram program, CLCompileProgramCallback callback) {
        ByteBuffer[] names = {MemoryUtil.encodeASCII("empty.h")};
        PointerBuffer headers = list(program("\n"));
        return clCompileProgram(program, list(device), MemoryUtil.encodeASCII("-w"), headers, names, callback);
    }

    /** Compiles the source and links it. A failed link gives a program that is not valid. */
    public CLProgram link(String source, CLLinkProgramCallback callback) {
        CLProgram part = program(source);
        check(compile(part, null));
        return clLinkProgram(context, list(device), "", list(part), callback, BufferUtils.createIntBuffer(1));
    }

    public CLEvent upload(CLEvent gate) {
        return upload(queue, gate);
    }

    /** Enqueues a small upload, held back by the gate unless that is null. */
    public CLEvent upload(CLCommandQueue on, CLEvent gate) {
        return enqueue(on, out -> clEnqueueWriteBuffer(on, scratch, CL_FALSE, 0, PAYLOAD, list(gate), out));
    }

    public CLEvent finishedUpload() {
        CLEvent upload = upload(null);
        check(clFinish(queue));
        return upload;
    }

    /** Completes the gate and waits for the commands behind it. */
    public void open(CLEvent gate) {
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        check(clFinish(queue));
    }

    /** Completes the gate and leaves the commands behind it to the driver's own threads. */
    public void openAndFlush(CLEvent gate) {
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        flush(queue);
    }

    /** Sets the driver to work. The scripted one has threads only when a test makes them. */
    public static void flush(CLCommandQueue queue) {
        check(clFlush(queue));
        if (Driver.is(Driver.SCRIPTED)) ScriptedWorker.THREAD.complete();
    }

    private static final class ScriptedWorker {
        static final DriverThreads THREAD = DriverThreads.persistent(1);
    }

    /** Fails the gate with {@link #FAILURE}. Oclgrind passes that on to one command, in clFinish. */
    public void fail(CLEvent gate) {
        int code = clSetUserEventStatus(gate, FAILURE);
        // Clover fails the event, and then returns the error of waiting for it.
        if (!Driver.is(Driver.CLOVER)) check(code);
        clFinish(queue);
    }

    @Override
    public void close() {
        if (context.isValid()) check(clReleaseContext(context));
    }

    /** Runs a call that writes an event's handle, and looks the event up as a game does. */
    public static CLEvent enqueue(CLCommandQueue on, ToIntFunction<PointerBuffer> call) {
        PointerBuffer out = EVENT_OUT.get();
        check(call.applyAsInt(out));
        return on.getCLEvent(out.get(0));
    }

    public static CLEvent listen(CLEvent event, CLEventCallback handler) {
        check(clSetEventCallback(event, CL_COMPLETE, handler));
        return event;
    }

    public static CLEvent listen(CLEvent event, ObjIntConsumer<CLEvent> handler) {
        return listen(event, Handlers.onEvent(handler));
    }

    public static CLEvent listen(CLEvent event, Runnable handler) {
        return listen(event, Handlers.onEvent(handler));
    }

    /** A list of one object, or no list for null. */
    public static PointerBuffer list(PointerWrapper object) {
        return object == null ? null : PointerBuffer.allocateDirect(1).put(0, object.getPointer());
    }

    public static void check(int code) {
        if (code != CL_SUCCESS) throw new AssertionError("OpenCL error " + code);
    }
}
