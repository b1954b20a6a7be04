package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Clarion;
import dev.clarion.Futures;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Trace;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;

/** Reports name the cause, with the values, and tell no lies. */
class CausesTest {
    private static final String SOURCE = "kernel void heights(global int *out, int chunk) { out[0] = chunk; }";

    @BeforeEach
    void needsUsualDriver() {
        assumeTrue(Driver.is(Driver.POCL, Driver.POCL7, Driver.INTEL, Driver.RUSTICL, Driver.NVIDIA));
    }

    @Test
    void eachMistakeIsExplained() {
        assertMentions(Child.withAgentOptions("errors", Mistakes.class).succeeds(),
                "never set on the kernel heights: argument 1", "argument 1 of the kernel heights was given 8 bytes",
                "argument 2 was set, and the kernel heights has 2",
                "heights was given the global size [1000] and the local size [64], which does not divide it",
                "256 bytes at the offset 3900 were asked for, and the buffer has 4000",
                "100 bytes at the offset 50 were asked for, and the target has 128",
                "\"height\" was asked for, and the program has heights", "culprit",
                "alive: 1 x buffer, 4000 bytes, made at", "Mistakes.buildInBackground");
    }

    @Test
    void aModSwitchesErrorsOnAndTheyReachTheGamesLog() {
        Child.withAgent(Logged.class).succeeds();
    }

    @Test
    void aHangIsTracedToItsUserEvent(@TempDir Path folder) throws Exception {
        Path trace = folder.resolve("trace.json");
        String output = Child.withAgentOptions("diagnostics,trace=" + trace, Hanging.class).succeeds();
        assertMentions(output, "the thread \"loader\" has been in clFinish", "it waits for the command heights",
                "not set that was made at " + Hanging.class.getName() + ".makeGate", "its queue was never flushed",
                "alive at exit: 3 x buffer, 12000 bytes", "Hanging.main", "Clarion: platform ");
        assertTrue(new Trace(trace).names("blocked").contains("clFinish"));
    }

    @Test
    void theSummaryInventsNoTime() {
        String output = Child.withAgentOptions("diagnostics", Untimed.class).succeeds();
        if (Driver.is(Driver.RUSTICL)) {
            assertMentions(output, "not timed: 5 x heights, for which the driver keeps no times");
        } else {
            assertTrue(output.matches("(?s).* 5 +[0-9.]+  heights\\R.*"), output);
        }
        assertMentions(output, "not timed: 1 x WriteBuffer, which failed", "clFinish, at " + Untimed.class.getName());
        assertFalse(output.contains("clBuildProgram, at " + Untimed.class.getName() + ".main"), output);
    }

    private static CLKernel kernel(Rig rig) {
        CLProgram program = rig.program(SOURCE);
        check(clBuildProgram(program, rig.device, "", null));
        return clCreateKernel(program, "heights", null).setArg(0, rig.buffer(4));
    }

    private static PointerBuffer size(long items) {
        return PointerBuffer.allocateDirect(1).put(0, items);
    }

    static final class Mistakes {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            CLKernel kernel = kernel(rig);
            IntBuffer code = BufferUtils.createIntBuffer(1);
            clEnqueueTask(rig.queue, kernel, null, null);
            clSetKernelArg(kernel, 1, BufferUtils.createByteBuffer(8));
            clSetKernelArg(kernel, 2, code);
            clEnqueueNDRangeKernel(rig.queue, kernel.setArg(1, 0), 1, null, size(1000), size(64), null, null);
            CLMem large = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 4000, null);
            clEnqueueReadBuffer(rig.queue, large, CL_TRUE, 3900, BufferUtils.createByteBuffer(256), null, null);
            clEnqueueCopyBuffer(rig.queue, large, rig.buffer(128), 0, 50, 100, null, null);
            clCreateKernel(kernel.getParent(), "height", code);
            clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 1L << 50, code);
            buildInBackground(rig);
        }

        private static void buildInBackground(Rig rig) throws Exception {
            StringBuilder source = new StringBuilder();
            for (int i = 0; i < 60; i++) source.append("#define SAME ").append(i).append('\n');
            CLProgram program = rig.program(source + "kernel void k(global int *out) { out[0] = culprit; }");
            Await.result(Futures.build(program, "", Runnable::run).exceptionally(failure -> null));
        }
    }

    static final class Logged {
        public static void main(String[] arguments) {
            ByteArrayOutputStream log = new ByteArrayOutputStream();
            PrintStream before = System.err;
            System.setErr(new PrintStream(log));
            Clarion.reportErrors();
            Rig rig = new Rig();
            clEnqueueReadBuffer(rig.queue, rig.buffer(4), CL_TRUE, 8, BufferUtils.createByteBuffer(4), null, null);
            System.setErr(before);
            assertMentions(log.toString(), "CL_INVALID_VALUE in clEnqueueReadBuffer", "Logged.main", "[test]");
        }
    }

    static final class Hanging {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            for (int i = 0; i < 3; i++) rig.buffer(4000);
            CLEvent gate = makeGate(rig);
            check(clEnqueueTask(rig.queue, kernel(rig).setArg(1, 0), list(gate), null));
            listen(rig.upload(rig.newQueue(0), gate), () -> { });
            Thread loader = new Thread(() -> clFinish(rig.queue), "loader");
            loader.setDaemon(true);
            loader.start();
            Await.until("it to block", () -> Arrays.toString(loader.getStackTrace()).contains("nclFinish"));
            Await.elapsed(TimeUnit.MILLISECONDS.toNanos(300));
            System.exit(0);
        }

        private static CLEvent makeGate(Rig rig) {
            return clCreateUserEvent(rig.context, null);
        }
    }

    static final class Untimed {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            Await.result(Futures.build(rig.program(SOURCE), "", Runnable::run));
            CLKernel kernel = kernel(rig).setArg(1, 0);
            for (int i = 0; i < 5; i++) check(clEnqueueTask(rig.queue, kernel, null, null));
            check(clFinish(rig.queue));
            CLEvent gate = rig.userEvent();
            rig.upload(gate);
            rig.fail(gate);
            rig.close();
        }
    }
}
