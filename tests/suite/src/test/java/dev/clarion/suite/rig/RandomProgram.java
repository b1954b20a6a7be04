package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;

/**
 * Runs random programs on the stock API, and prints all that they can observe: each call's code, what each handler
 * heard and when, and the data. It keeps clear of what docs/promises.md lists as different, and of what stock does not
 * survive: its look-ups race with the game's calls, so every command is held back until the game only waits.
 */
public final class RandomProgram {
    private static final int STEPS = 120;
    private static final int WORDS = 16;
    private static final String SOURCE =
            "kernel void stir(global int *a, int by) { int i = get_global_id(0); a[i] = a[i] * 31 + by; }";

    private final int seed;
    private final Random random;
    private final Rig rig = new Rig(onError(text -> { }));
    private final CLKernel kernel;
    private final List<CLCommandQueue> queues = new ArrayList<>();
    private final List<CLMem> buffers = new ArrayList<>();
    private final List<CLEvent> events = new ArrayList<>();
    /** The host memory of transfers under way. */
    private final List<IntBuffer> transfers = new ArrayList<>();
    /** For each handler that is yet to be checked, where it leaves its line. */
    private final List<Heard<String>> handlers = new ArrayList<>();
    /** Each command waits for the one before, so that the data has one right value. */
    private CLEvent last;
    private CLEvent gate;

    private RandomProgram(int seed) {
        this.seed = seed;
        random = new Random(seed);
        CLProgram program = rig.program(SOURCE);
        say("build", clBuildProgram(program, rig.device, "", onBuild(handler("build", built -> built == program))));
        kernel = clCreateKernel(program, "stir", null);
        queues.add(rig.queue);
        newBuffer();
        closeGate();
    }

    public static void main(String[] arguments) {
        // Stock cannot make a handler before OpenCL is loaded.
        Rig.platform();
        for (int seed = 0; seed < Integer.parseInt(arguments[0]); seed++) new RandomProgram(seed).run();
    }

    private void run() {
        List<Runnable> actions = asList(this::newBuffer, this::newQueue, this::write, this::read, this::copy,
                this::runKernel, this::runKernel, this::listenToAny, this::listenToAny, this::listenToAny,
                this::retainAndRelease, this::releaseAny, this::misuse, this::releaseBuffer, this::playFrame);
        for (int step = 0; step < STEPS; step++) any(actions).run();
        playFrame();
        say("set", clSetUserEventStatus(gate, CL_COMPLETE));
        buffers.forEach(this::watchDestruction);
        say("release context", clReleaseContext(rig.context));
        awaitHandlers();
    }

    private void closeGate() {
        gate = rig.userEvent();
        last = gate;
        events.add(gate);
    }

    private void playFrame() {
        say("set", clSetUserEventStatus(gate, CL_COMPLETE));
        queues.forEach(CL10::clFlush);
        queues.forEach(queue -> say("finish", clFinish(queue)));
        awaitHandlers();
        for (IntBuffer host : transfers) say("data", host.hashCode());
        transfers.clear();
        for (CLEvent event : events) say("status", event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        closeGate();
    }

    private void awaitHandlers() {
        for (Heard<String> handler : handlers) say("heard", handler.awaitOne());
        handlers.clear();
    }

    private <T> Consumer<T> handler(String name, Function<T, Object> observe) {
        Heard<String> lines = new Heard<>();
        handlers.add(lines);
        return subject -> lines.add(name + " " + observe.apply(subject));
    }

    private void newQueue() {
        if (queues.size() < 3) queues.add(rig.newQueue(random.nextBoolean() ? CL_QUEUE_PROFILING_ENABLE : 0));
    }

    private void newBuffer() {
        buffers.add(clCreateBuffer(rig.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, randomWords(), null));
    }

    private void releaseBuffer() {
        if (buffers.size() < 2) return;
        CLMem buffer = buffers.remove(random.nextInt(buffers.size()));
        watchDestruction(buffer);
        say("release buffer", clReleaseMemObject(buffer));
    }

    private void watchDestruction(CLMem buffer) {
        long address = buffer.getPointer();
        Consumer<Long> handler = handler("destructor", at -> at == address);
        say("destructor", clSetMemObjectDestructorCallback(buffer, onDestroy(handler::accept)));
    }

    private void write() {
        IntBuffer host = randomWords();
        transfers.add(host);
        submit((queue, out) -> clEnqueueWriteBuffer(queue, any(buffers), CL_FALSE, 0, host, list(last), out));
    }

    private void read() {
        IntBuffer host = randomWords();
        transfers.add(host);
        submit((queue, out) -> clEnqueueReadBuffer(queue, any(buffers), CL_FALSE, 0, host, list(last), out));
        // The data must be there when the handler runs.
        Consumer<Integer> handler = handler("read", status -> status + " " + host.hashCode());
        say("listen", clSetEventCallback(last, CL_COMPLETE, onEvent((event, status) -> handler.accept(status))));
    }

    private void copy() {
        submit((queue, out) -> clEnqueueCopyBuffer(queue, any(buffers), any(buffers), 0, 32, 32, list(last), out));
    }

    private void runKernel() {
        CLMem into = any(buffers);
        kernel.setArg(0, into).setArg(1, random.nextInt());
        PointerBuffer size = PointerBuffer.allocateDirect(1).put(0, WORDS);
        submit((queue, out) -> clEnqueueNDRangeKernel(queue, kernel, 1, null, size, null, list(last), out));
    }

    private void submit(ToIntBiFunction<CLCommandQueue, PointerBuffer> command) {
        CLCommandQueue queue = any(queues);
        last = enqueue(queue, out -> command.applyAsInt(queue, out));
        events.add(last);
    }

    /** On a command, a user event, or one that ended in an earlier frame. */
    private void listenToAny() {
        CLEvent chosen = any(events);
        Consumer<Integer> handler = handler("event", status -> status);
        say("listen", clSetEventCallback(chosen, CL_COMPLETE, onEvent((event, status) -> handler.accept(status))));
    }

    private void retainAndRelease() {
        CLEvent event = any(events);
        say("retain", asList(clRetainEvent(event), event.getReferenceCount(), clReleaseEvent(event)));
        say("retain queue", asList(clRetainCommandQueue(rig.queue), clReleaseCommandQueue(rig.queue)));
        say("retain context", asList(clRetainContext(rig.context), clReleaseContext(rig.context)));
    }

    private void releaseAny() {
        CLEvent event = any(events);
        if (event == gate || event == last) return;
        events.removeIf(it -> it == event);
        say("release", asList(clReleaseEvent(event), event.isValid()));
    }

    /** Calls that the driver refuses with a code. */
    private void misuse() {
        say("bad trigger", clSetEventCallback(any(events), 99, onEvent(() -> say("heard", "a refused handler"))));
        say("bad status", clSetUserEventStatus(gate, CL_RUNNING));
        say("bad range", clEnqueueReadBuffer(rig.queue, any(buffers), CL_FALSE, 8, randomWords(), list(last), null));
    }

    private IntBuffer randomWords() {
        IntBuffer words = BufferUtils.createIntBuffer(WORDS);
        for (int i = 0; i < WORDS; i++) words.put(i, random.nextInt());
        return words;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void say(String what, Object value) {
        // One write, so that a warning of the JVM's cannot land inside the line.
        System.out.print("\nseed " + seed + ": " + what + " " + value + "\n");
    }
}
