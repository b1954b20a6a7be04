package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.singleton;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.OpenCLTest;
import java.util.HashSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** What a handler throws goes to the uncaught-exception handler of its thread, and nowhere else. */
class ExceptionTest extends OpenCLTest {
    private final RuntimeException mistake = new ArithmeticException("a mistake in a handler");

    @ParameterizedTest
    @EnumSource
    void isReportedAndComesOutOfNoCall(OneShot shot) {
        shot.provoke(rig, census, () -> {
            throw mistake;
        });
        assertSame(mistake, uncaught.take(1).get(0));
        census.assertCollected();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMMAND", "USER_EVENT", "DESTRUCTOR", "NATIVE_KERNEL"})
    void aStackOverflowIsReportedAndTheNextHandlerRuns(OneShot shot) {
        shot.provoke(rig, census, ExceptionTest::overflow);
        assertInstanceOf(StackOverflowError.class, uncaught.take(1).get(0));
        CountDownLatch next = new CountDownLatch(1);
        shot.provoke(rig, census, next::countDown);
        Await.latch(next);
    }

    @Test
    void siblingsOfAThrowingHandlerRunAndAreFreed() {
        AtomicInteger calls = new AtomicInteger();
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 10; i++) {
            listen(gate, census.watch(onEvent(() -> {
                if (calls.incrementAndGet() % 2 == 1) throw new OutOfMemoryError("an error in a handler");
            })));
        }
        rig.open(gate);
        census.assertCollected();
        assertEquals(10, calls.get());
        uncaught.take(5);
    }

    @Test
    void theThreadsOwnHandlerIsPreferred() {
        Heard<Throwable> own = new Heard<>();
        OneShot.COMMAND.provoke(rig, census, () -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
                thread.setUncaughtExceptionHandler(null);
                own.add(thrown);
            });
            throw mistake;
        });
        assertSame(mistake, own.awaitOne());
    }

    @ParameterizedTest
    @EnumSource(names = {"COMMAND", "USER_EVENT", "DESTRUCTOR"})
    void anUncaughtExceptionHandlerMayItselfThrow(OneShot shot) {
        AtomicInteger reports = new AtomicInteger();
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            reports.incrementAndGet();
            throw new IllegalStateException("a mistake in the uncaught-exception handler");
        });
        for (int i = 0; i < 2; i++) {
            shot.provoke(rig, census, () -> {
                throw mistake;
            });
        }
        census.assertCollected();
        Await.count(2, reports::get);
    }

    private static int overflow() {
        return overflow() + 1;
    }

    @Test
    void aLockedHandlerThatRegistersItselfWithoutEndOverflowsOnItsOwnThread() {
        Driver.skipOn(Driver.NVIDIA, "NVIDIA never calls back inside the registration");
        Heard<Thread> threads = new Heard<>();
        listen(rig.finishedUpload(), new CLEventCallback() {
            @Override protected synchronized void handleMessage(CLEvent event, int status) {
                threads.add(Thread.currentThread());
                listen(event, this);
            }
        });
        assertInstanceOf(StackOverflowError.class, uncaught.take(1).get(0));
        assertEquals(singleton(Thread.currentThread()), new HashSet<>(threads.soFar()));
    }
}
