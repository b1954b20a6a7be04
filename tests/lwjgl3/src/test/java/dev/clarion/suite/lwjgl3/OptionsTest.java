package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Trace;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL20;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.JNI;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.system.linux.DynamicLinkLoader;

/** The agent's options, under an LWJGL 3 game that knows nothing of them. */
class OptionsTest {
    @Test
    void aTraceHasEachKernelAndTheGameCannotTell(@TempDir Path folder) throws Exception {
        Driver.assumeDeviceTimes();
        Path file = folder.resolve("trace.json");
        String output = Child.withAgentOptions("diagnostics,trace=" + file, Game.class).succeeds();
        Trace trace = new Trace(file);
        assertEquals(20, Collections.frequency(trace.names("command"), "mark"));
        assertEquals(1, trace.callbackNames().size());
        assertMatches(output, " 20 .* mark", "1 x buffer.*Game.leak\\(", "1 x mapped region.*Game.leak\\(");
        assertEquals(2, Child.messages(output).stream().filter(line -> line.contains("leak")).count(), output);
    }

    @Test
    void errorsHaveTheGamesLine() {
        Driver.assumeCompiler();
        String output = Child.withAgentOptions("errors", Game.class, "faulty").succeeds();
        assertMatches(output, "CL_INVALID_VALUE in clEnqueueReadBuffer\\R.*\\R    at .*Game.misbehave", "not a kernel",
                "a released queue in clFlush\\R    at .*Game.misbehave");
        assertEquals(Collections.emptyList(), Child.messages(Child.withAgentOptions("errors", Game.class).succeeds()));
    }

    private static void assertMatches(String output, String... patterns) {
        for (String pattern : patterns) assertTrue(Pattern.compile(pattern).matcher(output).find(), pattern + output);
    }

    static final class Game {
        public static void main(String[] faults) {
            try (Raw raw = new Raw()) {
                long queue = newQueue(raw);
                long program = raw.program(SOURCE);
                check(clBuildProgram(program, raw.device, "", null, 0));
                PointerBuffer out = BufferUtils.createPointerBuffer(1);
                check(clCreateKernelsInProgram(program, out, NO_CODE));
                long kernel = out.get(0);
                check(clSetKernelArg1p(kernel, 0, raw.buffer));
                for (int count = 0; count < 20; count++) check(clEnqueueTask(queue, kernel, null, null));
                long event = raw.upload(queue, 0);
                CountDownLatch heard = new CountDownLatch(1);
                check(clSetEventCallback(event, CL_COMPLETE, (ended, status, data) -> heard.countDown(), 0));
                check(clFinish(queue));
                Await.latch(heard);
                leak(raw);
                if (faults.length > 0) misbehave(raw);
                check(clReleaseEvent(event) | clReleaseProgram(program) | clReleaseKernel(kernel));
                check(clReleaseCommandQueue(queue));
            }
        }

        private static long newQueue(Raw raw) {
            if (Driver.is(Driver.OCLGRIND, Driver.CLOVER, Driver.RUSTICL)) return raw.newQueue(0);
            long queue = CL20.clCreateCommandQueueWithProperties(
                    raw.context, raw.device, new long[] {CL_QUEUE_PROPERTIES, 0, 0}, null);
            final int propertiesArray = 0x1098;
            long[] answer = {-1, -1, -1};
            check(clGetCommandQueueInfo(queue, propertiesArray, answer, null));
            assertArrayEquals(new long[] {CL_QUEUE_PROPERTIES, 0, 0}, answer);
            check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, answer, null));
            assertEquals(0, answer[0]);
            return queue;
        }

        private static void leak(Raw raw) {
            long buffer = clCreateBuffer(raw.context, CL_MEM_READ_WRITE, 8, NO_CODE);
            assertNotNull(clEnqueueMapBuffer(raw.queue, buffer, true, CL_MAP_READ, 0, 8, null, null, NO_CODE, null));
        }

        private static void misbehave(Raw raw) {
            clEnqueueReadBuffer(raw.queue, raw.buffer, true, 0, BufferUtils.createByteBuffer(64), null, null);
            clBuildProgram(raw.program("#error not a kernel"), raw.device, "", null, 0);
            long queue = raw.newQueue(0);
            // A reference that Clarion does not see makes the use after the release harmless.
            long library = ((SharedLibrary) CL.getFunctionProvider()).address();
            check(JNI.callPI(queue, DynamicLinkLoader.dlsym(library, "clRetainCommandQueue")));
            check(clReleaseCommandQueue(queue));
            clFlush(queue);
        }
    }
}
