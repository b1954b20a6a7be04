package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import com.fasterxml.jackson.databind.JsonNode;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Stock;
import dev.clarion.suite.rig.Trace;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.PointerWrapper;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;

/** What the options tell of a game that has no event and no callback. */
class UnmodifiedGameTest {
    private static final int QUICK_KERNELS = 3000;

    @Test
    void theTraceAndTheSummaryShowTheSlowKernelAndTheLeaks(@TempDir Path folder) throws IOException {
        Driver.assumeDeviceTimes();
        Path file = folder.resolve("trace.json");
        String output = Child.withAgentOptions("trace=" + file + ",diagnostics,errors", Slow.class).succeeds();
        Trace trace = new Trace(file);
        assertEquals(0, trace.dropped());
        assertEquals(QUICK_KERNELS, Collections.frequency(trace.names("command"), "quick"));
        JsonNode longest =
                Collections.max(trace.slices("command"), Comparator.comparing(slice -> slice.get("dur").asDouble()));
        assertEquals("\"erode\" {\"global\":[4,2],\"local\":[2,1]}", longest.get("name") + " " + longest.get("args"));
        assertEquals(Arrays.asList("clBuildProgram", "clFinish", "MapBuffer"), trace.names("blocked"));

        assertMatches(output, "time on the device\\R.*\\R.* 1 .* erode\\R", " 3000 .* quick\\R", "MapBuffer, 64 bytes",
                "was blocked\\R(    .*\\R)*?    .* clFinish");
        assertMatches(output, "leaked: 1 x mapped region, made at .*Slow.mapAndForget",
                "leaked: 1 x buffer, made at .*Slow.mapAndForget");
        assertFalse(output.contains("x kernel") || output.contains("errors:"), output);
    }

    @Test
    void eachErrorIsPrintedOnceWithItsLineAndCounted() {
        Driver.assumeCompiler();
        String output = Child.withAgentOptions("errors", Faulty.class).succeeds();
        String line = "\\R    at .*Faulty.%s\\(UnmodifiedGameTest.java:\\d+\\) \\[\\w+\\]\\R";
        assertMatches(output, "CL_INVALID_VALUE in clEnqueueReadBuffer\\R.*has 8" + String.format(line, "readTooFar"),
                "errors: 500 x CL_INVALID_VALUE in clEnqueueReadBuffer, at .*readTooFar",
                "CL_BUILD_PROGRAM_FAILURE in clBuildProgram.*\\R(    .*\\R)*    .*this is not a kernel",
                "    .*another fault", "the kernel, which LWJGL had released", "a released buffer as argument 0",
                "CL_INVALID_MEM_OBJECT in one release too many of the buffer" + String.format(line, "releaseTwice"),
                "a released queue in clFlush" + String.format(line, "useReleased"));
        if (!Driver.is(Driver.CLOVER, Driver.RUSTICL)) {
            assertMatches(output, " in the command WriteBuffer\\R(    .*\\R)*    at .*Faulty.enqueueDoomed");
        }
        assertEquals(2, Child.messages(output).stream().filter(it -> it.contains("clEnqueueReadBuffer")).count(),
                output);
        assertFalse(output.contains("clGetDeviceIDs"), output);
    }

    private static void assertMatches(String output, String... patterns) {
        for (String pattern : patterns) assertTrue(Pattern.compile(pattern).matcher(output).find(), pattern + output);
    }

    static final class Slow {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            rig.platform.getDevices(CL_DEVICE_TYPE_ACCELERATOR);
            CLProgram program = rig.program("kernel void quick(global int *a, int n) { a[0] = n; }"
                    + "kernel void erode(global volatile int *a, int n) { for (int i = 0; i < n; i++) a[0] += i; }");
            check(clBuildProgram(program, rig.device, "", null));
            CLMem values = rig.buffer(64);
            CLKernel quick = clCreateKernel(program, "quick", null).setArg(0, values).setArg(1, 0);
            CLKernel erode = clCreateKernel(program, "erode", null).setArg(0, values)
                    .setArg(1, Driver.is(Driver.OCLGRIND) ? 600_000 : Driver.is(Driver.NVIDIA) ? 500_000 : 30_000_000);
            check(clEnqueueNDRangeKernel(rig.queue, erode, 2, null, sizes(4, 2), sizes(2, 1), null, null));
            for (int i = 0; i < QUICK_KERNELS; i++) check(clEnqueueTask(rig.queue, quick, null, null));
            check(clFinish(rig.queue));
            mapAndForget(rig);
            check(clReleaseKernel(quick) | clReleaseKernel(erode));
            rig.close();
        }

        private static void mapAndForget(Rig rig) {
            CLMem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 64, null);
            clEnqueueMapBuffer(rig.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, null, null, null);
        }

        private static PointerBuffer sizes(long x, long y) {
            return PointerBuffer.allocateDirect(2).put(0, x).put(1, y);
        }
    }

    static final class Faulty {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            rig.platform.getDevices(CL_DEVICE_TYPE_ACCELERATOR);
            CLMem buffer = rig.buffer(8);
            for (int i = 0; i < 500; i++) readTooFar(rig, buffer);
            for (String source : new String[] {BAD_SOURCE, "#error another fault"}) {
                clBuildProgram(rig.program(source), rig.device, "", null);
            }
            CLProgram program = rig.program(GOOD_SOURCE);
            check(clBuildProgram(program, rig.device, "", null));
            CLKernel kernel = clCreateKernel(program, "mark", null).setArg(0, buffer);
            retainUnseen("MemObject", buffer);
            releaseTwice(buffer);
            check(clEnqueueTask(rig.queue, kernel, null, null) | clFinish(rig.queue) | clReleaseProgram(program));
            clReleaseKernel(kernel);
            useReleased(rig);
            CLEvent gate = rig.userEvent();
            enqueueDoomed(rig, gate);
            rig.fail(gate);
        }

        private static void readTooFar(Rig rig, CLMem buffer) {
            clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, 0, BufferUtils.createByteBuffer(16), null, null);
        }

        private static void releaseTwice(CLMem buffer) {
            clReleaseMemObject(buffer);
            clReleaseMemObject(buffer);
        }

        private static void useReleased(Rig rig) throws Exception {
            CLCommandQueue queue = rig.newQueue(0);
            retainUnseen("CommandQueue", queue);
            clReleaseCommandQueue(queue);
            clFlush(queue);
        }

        /** A reference that LWJGL does not know of makes a use after the release harmless. */
        private static void retainUnseen(String kind, PointerWrapper object) throws Exception {
            Method retain = CL10.class.getDeclaredMethod("nclRetain" + kind, long.class, long.class);
            retain.setAccessible(true);
            retain.invoke(null, object.getPointer(), Stock.field("opencl.CLCapabilities", "clRetain" + kind).get(null));
        }

        private static void enqueueDoomed(Rig rig, CLEvent gate) {
            ByteBuffer host = BufferUtils.createByteBuffer(8);
            check(clEnqueueWriteBuffer(rig.queue, rig.buffer(8), CL_FALSE, 0, host, list(gate), null));
        }
    }
}
