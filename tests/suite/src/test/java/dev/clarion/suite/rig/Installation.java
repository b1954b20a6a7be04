package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Api;
import dev.clarion.Clarion;
import java.util.concurrent.atomic.AtomicInteger;
import org.lwjgl.opencl.CLMem;

/** Tells, by what a game can observe, whose callbacks it is running on. */
public final class Installation {
    private Installation() {}

    public static void assertClarionDelivers() {
        assertTrue(Clarion.isInstalled(Api.OPENCL));
        assertEquals(1, exceptionsKeptFromTheGame());
    }

    public static void assertStockDelivers() {
        assertEquals(0, exceptionsKeptFromTheGame());
        assertFalse(Clarion.isInstalled(Api.OPENCL));
    }

    /** Stock lets what an inline handler throws out of the call. The scripted driver runs destructors inline. */
    private static int exceptionsKeptFromTheGame() {
        AtomicInteger kept = new AtomicInteger();
        Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> kept.incrementAndGet());
        CLMem buffer = new Rig().buffer(8);
        check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> {
            throw new ArithmeticException();
        })));
        try {
            clReleaseMemObject(buffer);
            assertEquals(1, kept.get(), "the handler never ran");
        } catch (ArithmeticException escaped) {
            assertEquals(0, kept.get());
        } finally {
            Thread.currentThread().setUncaughtExceptionHandler(null);
        }
        return kept.get();
    }
}
