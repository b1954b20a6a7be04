package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.BuildFailure;
import dev.clarion.Futures;
import dev.clarion.OpenCLFailure;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Threads;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;

/** Builds that finish on a thread of the driver's, and links that fail in each driver's way. */
class BackgroundBuildTest extends ScriptedTest {
    private final Heard<CLProgram> programs = new Heard<>();

    @Test
    void eachHandlerGetsItsProgramAfterTheGameReleasedEverything() {
        Setting.DEFER_BUILDS.on();
        CLProgram built = rig.program(GOOD_SOURCE);
        CLProgram compiled = rig.program(GOOD_SOURCE);
        check(clBuildProgram(built, rig.device, "", onBuild(programs::add)));
        check(rig.compile(compiled, onCompile(programs::add)));
        CLProgram linked = rig.link(GOOD_SOURCE, onLink(programs::add));
        rig.close();
        assertEquals(0, programs.size());
        runDeferred();
        List<CLProgram> heard = programs.await(3);
        assertSame(built, heard.get(0));
        assertSame(compiled, heard.get(1));
        assertSame(linked, heard.get(2));
    }

    @Test
    void aLinkThatRacesWithItsOwnReturnGetsItsProgram() throws Exception {
        Setting.DEFER_BUILDS.on();
        Future<?> game = Threads.start(() -> {
            for (int i = 0; i < 300; i++) {
                assertSame(rig.link(GOOD_SOURCE, onLink(programs::add)), programs.take(1).get(0));
            }
        });
        while (!game.isDone()) runDeferred();
        Await.result(game);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0,1", "-17,0", "-17,1"})
    void aFailedLinkGivesWhatItReturns(int result, int passesNull) {
        CLProgram part = rig.program(GOOD_SOURCE);
        Setting.BUILDS_FAIL.on();
        Setting.BUILD_RESULT.set(result);
        Setting.FAILED_LINK_PASSES_NULL.set(passesNull);
        IntBuffer error = BufferUtils.createIntBuffer(1);
        CLProgram linked = clLinkProgram(rig.context, null, "", list(part), census.watch(onLink(programs::add)), error);
        assertEquals(result, error.get(0));
        assertSame(result == CL_SUCCESS ? linked : null, programs.awaitOne());
        census.assertCollected();
    }

    @Test
    void aFutureFailsWithTheLog() {
        Setting.BUILDS_FAIL.on();
        Setting.BUILD_RESULT.set(CL_BUILD_PROGRAM_FAILURE);
        Future<CLProgram> future = Futures.build(rig.program(BAD_SOURCE), "", Runnable::run);
        BuildFailure failure = Await.failure(BuildFailure.class, future);
        assertEquals(CL_BUILD_PROGRAM_FAILURE, failure.code());
        assertEquals(Collections.singletonMap(rig.device, "scripted failure"), failure.logs());
    }

    @Test
    void aFutureDoesNotStallItsCallerAndSurvivesTheEndOfItsContext() {
        Setting.BUILDS_BLOCK.on();
        CLProgram program = rig.program(GOOD_SOURCE);
        Future<CLProgram> future = Futures.build(program, "", Runnable::run);
        Await.until("the build to start",
                () -> program.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_IN_PROGRESS);
        rig.close();
        assertFalse(future.isDone());
        Setting.BUILDS_BLOCK.off();
        assertEquals(CL_INVALID_PROGRAM, Await.failure(BuildFailure.class, future).code());
    }

    @Test
    void allOfFailsWithTheFirstFailure() {
        List<CLEvent> gates = asList(rig.userEvent(), rig.userEvent());
        Future<List<CLEvent>> all = Futures.allOf(gates, Runnable::run);
        check(clSetUserEventStatus(gates.get(0), CL_OUT_OF_RESOURCES));
        check(clSetUserEventStatus(gates.get(1), CL_OUT_OF_HOST_MEMORY));
        assertEquals("CL_OUT_OF_RESOURCES", Await.failure(OpenCLFailure.class, all).errorName());
    }
}
