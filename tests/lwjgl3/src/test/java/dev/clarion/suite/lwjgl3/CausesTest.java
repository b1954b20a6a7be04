package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static dev.clarion.suite.rig.Child.assertMentions;
import static org.lwjgl.opencl.CL21.*;

import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.JNI;

/** The causes that only LWJGL 3 can have. Those of both bindings are tested on LWJGL 2. */
class CausesTest {
    @BeforeEach
    void needsPocl() {
        Driver.onlyOn(Driver.POCL, "it has shared memory and clones, and refuses a heap buffer's range");
    }

    @Test
    void aHeapBufferAClonesArgumentAndSharedMemory() {
        assertMentions(Child.withAgentOptions("errors,diagnostics", Game.class).succeeds(),
                "a buffer on the Java heap in clEnqueueWriteBuffer", "never set on the kernel two: argument 1",
                "alive at exit: 2 x block of shared memory, 8192 bytes");
    }

    @Test
    void noPlatform(@TempDir Path empty) {
        Child child = Child.withAgentOptions("diagnostics", Seeker.class).environment("OCL_ICD_VENDORS", empty);
        assertMentions(child.succeeds(), "OpenCL has no platform");
    }

    @Test
    void noLibrary() {
        Child child = Child.withAgentOptions("diagnostics", Seeker.class).option("-Dorg.lwjgl.opencl.libname=absent");
        assertMentions(child.succeeds(), "there is no OpenCL library");
    }

    static final class Seeker {
        public static void main(String[] arguments) {
            try {
                clGetPlatformIDs(null, new int[1]);
            } catch (LinkageError noOpenCl) {
                // A game goes on without.
            }
        }
    }

    static final class Game {
        public static void main(String[] arguments) {
            Raw raw = new Raw();
            // Out of range, so that the driver never reads it.
            clEnqueueWriteBuffer(raw.queue, raw.buffer, true, 64, ByteBuffer.allocate(8), null, null);
            long program = raw.program("kernel void two(global int *out, int value) { out[0] = value; }");
            check(clBuildProgram(program, raw.device, "", null, 0));
            long kernel = clCreateKernel(program, "two", NO_CODE);
            check(clSetKernelArg1p(kernel, 0, raw.buffer));
            clEnqueueTask(raw.queue, JNI.callPPP(kernel, 0L, CL.getICD().clCloneKernel), null, null);
            for (int i = 0; i < 3; i++) {
                ByteBuffer shared = clSVMAlloc(raw.context, CL_MEM_READ_WRITE, 4096, 0);
                if (i == 0) clSVMFree(raw.context, shared);
            }
        }
    }
}
