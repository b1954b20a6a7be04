package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Rig;
import java.util.HashSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLProgram;

/** Each kind of callback arrives with the arguments that the stock API describes. */
class CallbackKindsTest extends OpenCLTest {
    @Test
    void everyEventHandlerGetsItsOwnEventAndComplete() {
        Heard<Boolean> right = new Heard<>();
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 200; i++) {
            CLEvent mine = rig.upload(gate);
            listen(mine, (event, status) -> right.add(event == mine && status == CL_COMPLETE));
        }
        assertEquals(0, right.size(), "handlers that ran before their work");
        rig.open(gate);
        assertEquals(nCopies(200, true), right.await(200));
    }

    @ParameterizedTest
    @ValueSource(ints = {CL_SUBMITTED, CL_RUNNING})
    void aHandlerForAnEarlierStatusHearsThatStatusOrALaterOne(int wanted) {
        Heard<Integer> statuses = new Heard<>();
        CLEvent gate = rig.userEvent();
        check(clSetEventCallback(rig.upload(gate), wanted, onEvent((event, status) -> statuses.add(status))));
        rig.open(gate);
        int heard = statuses.awaitOne();
        assertTrue(heard >= CL_COMPLETE && heard <= wanted, "status " + heard);
    }

    @Test
    void aBuildHandlerCanReadTheOutcome() {
        Heard<Integer> outcome = new Heard<>();
        CLProgram mine = rig.program(GOOD_SOURCE);
        check(clBuildProgram(mine, rig.device, "", onBuild(program -> {
            assertSame(mine, program);
            outcome.add(program.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS));
        })));
        assertEquals(CL_BUILD_SUCCESS, outcome.awaitOne());
    }

    @Test
    void aCompileHandlerGetsItsProgram() {
        Heard<CLProgram> programs = new Heard<>();
        CLProgram program = rig.program(GOOD_SOURCE);
        check(rig.compile(program, onCompile(programs::add)));
        assertSame(program, programs.awaitOne());
    }

    @Test
    void destructorsRunNewestFirstWithTheBuffersAddress() {
        CLMem buffer = rig.buffer(64);
        long expected = buffer.getPointer();
        Heard<Integer> order = new Heard<>();
        for (int rank : new int[] {1, 2, 3}) {
            check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> order.add(at == expected ? rank : -1))));
        }
        check(clReleaseMemObject(buffer));
        assertEquals(asList(3, 2, 1), order.await(3));
    }

    @Test
    void aDestructorWaitsForTheLastRelease() {
        CLMem buffer = rig.buffer(64);
        Heard<Long> destroyed = new Heard<>();
        check(clSetMemObjectDestructorCallback(buffer, onDestroy(destroyed::add)));
        check(clRetainMemObject(buffer));
        check(clReleaseMemObject(buffer));
        assertEquals(0, destroyed.size());
        check(clReleaseMemObject(buffer));
        destroyed.awaitOne();
        assertEquals(CL_INVALID_MEM_OBJECT, clReleaseMemObject(buffer));
    }

    @Test
    void releasingTheContextRunsTheDestructorsOfItsBuffers() {
        Heard<Long> destroyed = new Heard<>();
        for (int i = 0; i < 50; i++) check(clSetMemObjectDestructorCallback(rig.buffer(64), onDestroy(destroyed::add)));
        rig.close();
        assertEquals(50, new HashSet<>(destroyed.await(50)).size());
    }

    @Test
    void eachContextHearsItsOwnErrors() {
        Driver.onlyOn(Driver.OCLGRIND, "no other real driver reports a refused call");
        Heard<String> first = new Heard<>();
        Heard<String> second = new Heard<>();
        try (Rig one = new Rig(onError(first::add)); Rig two = new Rig(onError(second::add))) {
            assertFalse(one.buffer(0).isValid());
            assertFalse(two.buffer(0).isValid());
            assertFalse(two.buffer(0).isValid());
        }
        assertMentions(first.awaitOne(), "clCreateBuffer");
        second.await(2);
    }
}
