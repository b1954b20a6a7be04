package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.nio.IntBuffer;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLContext;

/** The handlers of a context live as long as the driver can call them, and no longer. */
class ContextLifetimeTest extends ScriptedTest {
    private final Heard<String> heard = new Heard<>();

    @ParameterizedTest(name = "with context destructors: {0}")
    @ValueSource(ints = {0, 1})
    void handlersOutliveTheGamesReleaseWhileWorkIsPending(int openCL3) {
        Setting.OPENCL_3.set(openCL3);
        Rig mine = newRig(census.watch(onError(heard::add)));
        long address = mine.context.getPointer();
        check(clSetPrintfCallback(mine.context, census.watch(onPrintf(heard::add))));
        Markers.marker(mine.queue);
        mine.close();
        driver.reportError(address, terminated("late error"), 1);
        driver.print(address, terminated("late print"), 10, 1);
        assertEquals(asList("late error", "late print"), heard.await(2));
        complete();
        // Without a destructor callback, only a new context at the address shows that the old one is gone.
        if (openCL3 == 0) assertEquals(address, newRig(null).context.getPointer());
        census.assertCollected();
    }

    @Test
    void aHandlerIsKeptUntilTheDriverSaysThatTheContextIsDestroyed() {
        Setting.OPENCL_3.on();
        Setting.DEFER_DESTRUCTORS.on();
        newRig(census.watch(onError(heard::add))).close();
        assertEquals(1, census.survivors());
        // The buffer's destruction lets go of the context, whose own is then put off in turn.
        runDeferred();
        runDeferred();
        census.assertCollected();
    }

    @ParameterizedTest(name = "with context destructors: {0}")
    @ValueSource(ints = {0, 1})
    void aContextAtAReusedAddressHearsOnlyItsOwn(int openCL3) {
        Setting.OPENCL_3.set(openCL3);
        for (int i = 0; i < 100; i++) {
            String name = "context " + i;
            try (Rig mine = newRig(census.watch(onError(text -> heard.add(name))))) {
                DriverThreads.inline().reportError(mine.context.getPointer(), terminated(""), 1);
                assertEquals(singletonList(name), heard.take(1));
            }
        }
        census.assertCollected();
    }

    @Test
    void aContextOfEachMakeKeepsItsErrorHandlerPastTheGamesRelease() throws LWJGLException {
        Setting.OPENCL_3.on();
        for (CLContext context : asList(
                clCreateContext(rig.properties(), rig.device, onError(heard::add), null),
                clCreateContextFromType(rig.properties(), CL_DEVICE_TYPE_ALL, onError(heard::add), null),
                CLContext.createFromType(rig.platform, CL_DEVICE_TYPE_ALL, onError(heard::add), null))) {
            long address = context.getPointer();
            CLCommandQueue queue = clCreateCommandQueue(context, rig.device, 0, null);
            Markers.marker(queue);
            check(clReleaseContext(context));
            DriverThreads.inline().reportError(address, terminated("late"), 1);
            assertEquals(singletonList("late"), heard.take(1));
        }
    }

    @Test
    void aFailedCreationIsHeardAndFreesTheHandler() {
        Setting.CONTEXT_RESULT.set(CL_OUT_OF_HOST_MEMORY);
        IntBuffer error = BufferUtils.createIntBuffer(1);
        clCreateContext(rig.properties(), rig.device, census.watch(onError(heard::add)), error);
        clCreateContext(rig.properties(), list(rig.device), census.watch(onError(heard::add)), null);
        clCreateContextFromType(rig.properties(), CL_DEVICE_TYPE_ALL, census.watch(onError(heard::add)), null);
        assertEquals(CL_OUT_OF_HOST_MEMORY, error.get(0));
        assertEquals(nCopies(3, "no context"), heard.soFar());
        census.assertCollected();
    }

    @Test
    void aReplacedOrRefusedPrintfHandlerIsFreed() {
        check(clSetPrintfCallback(rig.context, census.watch(onPrintf(text -> heard.add("replaced")))));
        check(clSetPrintfCallback(rig.context, onPrintf(text -> heard.add("current"))));
        assertThrows(NullPointerException.class, () -> clSetPrintfCallback(null, census.watch(onPrintf(heard::add))));
        Setting.REFUSAL.set(CL_OUT_OF_RESOURCES);
        assertEquals(CL_OUT_OF_RESOURCES, clSetPrintfCallback(rig.context, census.watch(onPrintf(heard::add))));
        census.assertCollected();
        driver.print(rig.context.getPointer(), terminated("x"), 1, 1);
        assertEquals("current", heard.awaitOne());
    }

    @Test
    void replacingThePrintfHandlerUnderLoadLosesNoText() {
        AtomicInteger calls = new AtomicInteger();
        Runnable replace = () -> check(clSetPrintfCallback(rig.context, onPrintf(text -> calls.incrementAndGet())));
        replace.run();
        driver.print(rig.context.getPointer(), terminated("x"), 1, 50_000);
        Future<?> printing = Threads.start(driver::await);
        while (!printing.isDone()) replace.run();
        assertEquals(50_000, calls.get());
    }
}
