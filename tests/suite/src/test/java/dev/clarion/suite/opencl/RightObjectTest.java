package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Kind;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLBuildProgramCallback;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;
import org.lwjgl.opencl.api.CLImageFormat;

/** A handler gets the very object that it was registered on. */
class RightObjectTest extends OpenCLTest {
    private final Heard<CLEvent> events = new Heard<>();
    private final CLEventCallback shared = onEvent((event, status) -> events.add(event));
    private final Heard<CLProgram> programs = new Heard<>();

    @Test
    void afterTheGameReleasedTheEvent() {
        CLEvent gate = rig.userEvent();
        List<CLEvent> released = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            released.add(listen(rig.upload(gate), shared));
            check(clReleaseEvent(released.get(i)));
        }
        rig.open(gate);
        assertHeard(released, events);
    }

    @Test
    void whichTheHandlerCanStillQueryAndRetain() {
        Driver.assumeQueriesInHandlers();
        CLEvent gate = rig.userEvent();
        check(clReleaseEvent(listen(rig.upload(gate), (event, status) -> {
            assertEquals(CL_COMPLETE, event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
            check(clRetainEvent(event));
            events.add(event);
        })));
        rig.open(gate);
        awaitFreed(Kind.EVENT);
        CLEvent kept = events.awaitOne();
        assertSame(kept, rig.queue.getCLEvent(kept.getPointer()));
        assertEquals(CL_COMPLETE, kept.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
        check(clReleaseEvent(kept));
    }

    @Test
    void afterTheGameReleasedTheQueue() {
        // Oclgrind finishes a queue that is released, so there the gate must be open by then.
        CLEvent gate = Driver.is(Driver.OCLGRIND) ? null : rig.userEvent();
        CLCommandQueue queue = rig.newQueue(0);
        List<CLEvent> orphans = new ArrayList<>();
        for (int i = 0; i < 20; i++) orphans.add(listen(rig.upload(queue, gate), shared));
        check(clReleaseCommandQueue(queue));
        if (gate != null) rig.openAndFlush(gate);
        assertHeard(orphans, events);
    }

    @Test
    void whenOneHandlerServesSeveralQueuesAndContexts() {
        try (Rig other = new Rig()) {
            CLCommandQueue second = rig.newQueue(0);
            CLEvent gate = rig.userEvent();
            CLEvent otherGate = other.userEvent();
            List<CLEvent> all =
                    asList(gate, rig.upload(gate), rig.upload(second, gate), otherGate, other.upload(otherGate));
            all.forEach(event -> listen(event, shared));
            rig.open(gate);
            check(clFinish(second));
            other.open(otherGate);
            assertHeard(all, events);
        }
    }

    @Test
    void whenOneHandlerServesSeveralThreads() throws Exception {
        Driver.assumeThreads();
        List<Rig> rigs = asList(rig, new Rig(), new Rig(), new Rig());
        Heard<CLEvent> all = new Heard<>();
        Threads.race(rigs.size(), index -> {
            Rig mine = rigs.get(index);
            for (int i = 0; i < 250; i++) all.add(listen(mine.upload(null), shared));
            check(clFinish(mine.queue));
        });
        assertHeard(all.soFar(), events);
        rigs.forEach(Rig::close);
    }

    @Test
    void whenOneBuildHandlerServesSeveralContexts() {
        CLBuildProgramCallback handler = onBuild(programs::add);
        try (Rig other = new Rig()) {
            List<CLProgram> all = asList(rig.program(GOOD_SOURCE), other.program(GOOD_SOURCE));
            all.forEach(program -> check(clBuildProgram(program, rig.device, "", handler)));
            assertHeard(all, programs);
        }
    }

    @Test
    void forABuildThatFails() {
        Driver.assumeCompiler();
        CLProgram program = rig.program(BAD_SOURCE);
        clBuildProgram(program, rig.device, "", onBuild(programs::add));
        assertSame(program, programs.awaitOne());
    }

    @Test
    void forALinkThatCallsBackBeforeItReturns() {
        CLProgram linked = rig.link(GOOD_SOURCE, onLink(programs::add));
        assertSame(linked, programs.awaitOne());
        assertSame(linked, rig.context.getCLProgram(linked.getPointer()));
        assertEquals(1, linked.getReferenceCount());
    }

    @Test
    void aFailedLinkGivesNullOnlyIfItYieldsNoProgram() {
        Driver.assumeCompiler();
        CLProgram linked = rig.link(UNLINKABLE_SOURCE, onLink(programs::add));
        assertSame(linked.isValid() ? linked : null, programs.awaitOne());
    }

    @Test
    void forMarkersAndBarriers() {
        CLCommandQueue queue = rig.queue;
        check(clEnqueueMarkerWithWaitList(queue, null, null));
        assertCommandsAreHeard(
                enqueue(queue, out -> clEnqueueMarkerWithWaitList(queue, null, out)),
                enqueue(queue, out -> clEnqueueBarrierWithWaitList(queue, null, out)));
    }

    @Test
    void forFillsAndMigrations() {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver has neither");
        CLCommandQueue queue = rig.queue;
        CLMem buffer = rig.buffer(64);
        ByteBuffer pattern = BufferUtils.createByteBuffer(16);
        CLImageFormat format = new CLImageFormat(CL_RGBA, CL_FLOAT);
        CLMem image = CLMem.createImage2D(rig.context, CL_MEM_READ_WRITE, format, 4, 4, 0, null, null);
        PointerBuffer origin = PointerBuffer.allocateDirect(3);
        PointerBuffer region = PointerBuffer.allocateDirect(3).put(0, 4).put(1, 4).put(2, 1);
        assertCommandsAreHeard(
                enqueue(queue, out -> clEnqueueFillBuffer(queue, buffer, pattern, 0, 64, null, out)),
                enqueue(queue, out -> clEnqueueFillImage(queue, image, pattern, origin, region, null, out)),
                enqueue(queue, out -> clEnqueueMigrateMemObjects(queue, list(buffer), 0, null, out)));
    }

    private void assertCommandsAreHeard(CLEvent... commands) {
        for (CLEvent command : commands) listen(command, shared);
        check(clFinish(rig.queue));
        assertHeard(asList(commands), events);
    }

    /** Compares by identity: LWJGL's equals looks only at the address, which drivers reuse. */
    private static <T> void assertHeard(List<T> expected, Heard<T> heard) {
        Set<T> missing = Collections.newSetFromMap(new IdentityHashMap<>());
        missing.addAll(expected);
        for (T object : heard.await(expected.size())) assertTrue(missing.remove(object), "a wrong or repeated object");
    }

    @Test
    void aMarkerThatWasNeverLookedUpOutlivesItsQueueAsOnStock() {
        CLCommandQueue queue = rig.newQueue(0);
        PointerBuffer marker = PointerBuffer.allocateDirect(1);
        check(clEnqueueMarkerWithWaitList(queue, null, marker));
        check(clFinish(queue));
        check(clReleaseCommandQueue(queue));
        assertEquals(CL_SUCCESS, clWaitForEvents(marker));
        assertEquals(CL_SUCCESS, clReleaseEvent(queue.getCLEvent(marker.get(0))));
    }

    @Test
    void aDestructorThatRunsInsideTheReleaseCanLookItsBufferUp() {
        Driver.onlyOn(Driver.POCL, "others run destructors on threads of their own");
        CLMem buffer = rig.buffer(64);
        long address = buffer.getPointer();
        Heard<CLMem> found = new Heard<>();
        check(CL11.clSetMemObjectDestructorCallback(buffer, onDestroy(at -> found.add(rig.context.getCLMem(at)))));
        check(clReleaseMemObject(buffer));
        assertSame(buffer, found.awaitOne());
        assertNull(rig.context.getCLMem(address));
    }
}
