package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Rig;
import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CLContextCallback;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLNativeKernel;
import org.lwjgl.opencl.CLProgram;

/** A handler that can no longer run becomes collectable, and one that still can does not. */
class LeakTest extends OpenCLTest {
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void aPendingHandlerIsKeptAlthoughTheGameDroppedIt() {
        CLEvent gate = rig.userEvent();
        check(clReleaseEvent(listen(rig.upload(gate), eventHandler())));
        assertEquals(1, census.survivors());
        rig.open(gate);
        assertFreedAfter(1);
    }

    @Test
    void afterARefusedRegistration() {
        CLEvent event = rig.finishedUpload();
        assertEquals(CL_INVALID_VALUE, clSetEventCallback(event, 999, eventHandler()));
        assertFreedAfter(0);
    }

    @Test
    void afterARefusedNativeKernel() {
        Driver.skipOn(Driver.OCLGRIND, "Oclgrind does not check wait lists");
        PointerBuffer nullEvent = PointerBuffer.allocateDirect(1);
        assertNotEquals(CL_SUCCESS, clEnqueueNativeKernel(rig.queue, kernel(), null, null, nullEvent, null));
        assertFreedAfter(0);
    }

    @Test
    void afterCallsThatThrowOnTheirArguments() {
        CLProgram program = rig.program(GOOD_SOURCE);
        CLMem[] memory = {rig.buffer(64)};
        CLMem[] missing = {null};
        long[] sizes = {64};
        IntBuffer error = BufferUtils.createIntBuffer(1);
        PointerBuffer devices = list(rig.device);
        PointerBuffer noPlatform = PointerBuffer.allocateDirect(3);
        List<Executable> mistakes = asList(
                () -> clSetEventCallback(null, CL_COMPLETE, eventHandler()),
                () -> clSetEventCallback(rig.userEvent(), CL_COMPLETE, null),
                () -> clSetMemObjectDestructorCallback(null, census.watch(onDestroy(at -> calls.incrementAndGet()))),
                () -> clSetMemObjectDestructorCallback(memory[0], null),
                () -> clBuildProgram(program, rig.device, (String) null, census.watch(onBuild(this::count))),
                () -> clBuildProgram(program, (CLDevice) null, "", census.watch(onBuild(this::count))),
                () -> clBuildProgram(null, rig.device, "", census.watch(onBuild(this::count))),
                () -> rig.compile(null, census.watch(onCompile(this::count))),
                () -> clCompileProgram(
                        program, devices, (String) null, list(program), "a.h", census.watch(onCompile(this::count))),
                () -> clLinkProgram(null, devices, "", list(program), census.watch(onLink(this::count)), error),
                () -> clLinkProgram(
                        rig.context, devices, (String) null, list(program), census.watch(onLink(this::count)), error),
                () -> clEnqueueNativeKernel(null, kernel(), memory, sizes, null, null),
                () -> clEnqueueNativeKernel(rig.queue, kernel(), missing, sizes, null, null),
                () -> clEnqueueNativeKernel(rig.queue, kernel(), memory, null, null, null),
                () -> clEnqueueNativeKernel(rig.queue, kernel(), memory, new long[0], null, null),
                () -> clCreateContext(rig.properties(), (CLDevice) null, errorHandler(), error),
                () -> clCreateContext(noPlatform, rig.device, errorHandler(), error));
        for (int i = 0; i < mistakes.size(); i++) assertThrows(RuntimeException.class, mistakes.get(i), "call " + i);
        assertFreedAfter(0);
    }

    @Test
    void afterAFailedContextCreation() {
        Driver.skipOn(Driver.OCLGRIND, "Oclgrind's device is of every type");
        Driver.skipOn(Driver.SCRIPTED, "the scripted device is of every type");
        IntBuffer error = BufferUtils.createIntBuffer(1);
        clCreateContextFromType(rig.properties(), CL_DEVICE_TYPE_ACCELERATOR, errorHandler(), error);
        assertEquals(CL_DEVICE_NOT_FOUND, error.get(0));
        census.assertCollected();
    }

    @Test
    void afterWorkIsCancelled() {
        Driver.assumeFailureSpreads();
        CLEvent gate = listen(rig.userEvent(), eventHandler());
        CLEvent upload = rig.upload(gate);
        for (int i = 0; i < 20; i++) listen(upload, eventHandler());
        rig.fail(gate);
        assertFreedAfter(21);
    }

    @Test
    void afterUserEventsAreAbandoned() {
        for (int i = 0; i < 10; i++) check(clReleaseEvent(listen(rig.userEvent(), eventHandler())));
        assertFreedAfter(10);
        for (int i = 0; i < 10; i++) listen(rig.userEvent(), eventHandler());
        rig.close();
        assertFreedAfter(20);
    }

    @Test
    void anErrorHandlerLivesAsLongAsItsContext() {
        Rig other = new Rig(errorHandler());
        check(clRetainContext(other.context));
        check(clReleaseContext(other.context));
        assertEquals(1, census.survivors());
        other.close();
        census.assertCollected();
    }

    @Test
    void thousandsOfContextsComeAndGo() {
        Driver.skipOn(Driver.NVIDIA, "each context takes a third of a second there");
        // On Oclgrind, whose counts are not atomic, this also shows that no other thread changes a context's.
        for (int i = 0; i < (Driver.is(Driver.OCLGRIND) ? 30_000 : 2000); i++) new Rig(errorHandler()).close();
        census.assertCollected();
    }

    @Test
    void nothingKeepsAReleasedEventOrContext() {
        useAndRelease(new Rig());
        assertFreedAfter(1);
    }

    private void useAndRelease(Rig other) {
        census.watch(other.context);
        census.watch(listen(other.upload(null), eventHandler()));
        check(clFinish(other.queue));
        other.close();
    }

    private CLEventCallback eventHandler() {
        return census.watch(onEvent(calls::incrementAndGet));
    }

    private CLContextCallback errorHandler() {
        return census.watch(onError(text -> { }));
    }

    private CLNativeKernel kernel() {
        return census.watch(nativeKernel(this::count));
    }

    private void count(Object argument) {
        calls.incrementAndGet();
    }

    private void assertFreedAfter(int expectedCalls) {
        census.assertCollected();
        assertEquals(expectedCalls, calls.get());
    }
}
