package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import dev.clarion.Statistics;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import java.util.HashSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLNativeKernel;

/** Driver threads that end, come and go, are too small for Java, or are detached by someone else. */
class ThreadOddityTest extends ScriptedTest {
    private static final int TINY_STACK = 48 << 10;

    private final Heard<Thread> threads = new Heard<>();
    private final CLEventCallback noteThread = onEvent(() -> threads.add(Thread.currentThread()));

    @Test
    void aThreadIsAttachedOnceAndDetachedWhenItEnds() {
        for (int i = 0; i < 3; i++) fire(driver, 10);
        Thread attached = threads.soFar().get(0);
        assertEquals(nCopies(30, attached), threads.soFar());
        assertEquals(1, growth(Statistics::attachedThreads));
        driver.close();
        assertFalse(attached.isAlive());
        assertEquals(0, growth(Statistics::attachedThreads));
    }

    @Test
    void churnLeavesNoThreadBehind() {
        try (DriverThreads churn = DriverThreads.fresh(4)) {
            for (int i = 0; i < 50; i++) fire(churn, 4);
        }
        for (Thread thread : threads.await(200)) assertFalse(thread.isAlive() && isDrivers(thread), thread.getName());
        assertEquals(0, growth(Statistics::attachedThreads));
    }

    @Test
    void aThreadThatOtherCodeDetachedIsAttachedAgain() {
        for (int i = 0; i < 5; i++) {
            fire(driver, 1);
            driver.detach();
            driver.await();
        }
        assertEquals(5, new HashSet<>(threads.await(5)).size());
        for (Thread thread : threads.soFar()) assertTrue(isDrivers(thread) && thread.isDaemon(), thread.getName());
        driver.close();
        assertEquals(0, growth(Statistics::attachedThreads));
    }

    @ParameterizedTest
    @ValueSource(ints = {TINY_STACK, 96 << 10, 112 << 10, 128 << 10, 160 << 10})
    void aCallbackOnASmallStackStillArrives(int stackBytes) {
        try (DriverThreads small = DriverThreads.persistent(1, stackBytes)) {
            fire(small, 5);
        }
        threads.await(5);
    }

    @Test
    void onASmallStackANativeKernelRunsBeforeItsCommandEndsAndMessagesArrive() {
        Heard<String> heard = new Heard<>();
        Rig mine = newRig(onError(heard::add));
        CLNativeKernel kernel = nativeKernel(buffers -> heard.add("kernel of " + buffers[0].remaining()));
        check(clEnqueueNativeKernel(mine.queue, kernel, new CLMem[] {mine.buffer(8)}, new long[] {8}, null, null));
        try (DriverThreads small = DriverThreads.persistent(1, TINY_STACK)) {
            small.complete();
            small.await();
            assertEquals(singletonList("kernel of 8"), heard.soFar());
            small.reportError(mine.context.getPointer(), terminated("error"), 1);
        }
        assertEquals("error", heard.await(2).get(1));
    }

    @Test
    void aJavaThreadWithLittleStackRunsItsOwnInlineHandlers() throws InterruptedException {
        // On another thread the handler would lack this one's locks and its OpenGL context.
        CLEvent gate = listen(rig.userEvent(), noteThread);
        Thread game = new Thread(null, () -> rig.open(gate), "game", 160 << 10);
        game.start();
        game.join();
        assertSame(game, threads.awaitOne());
    }

    @Test
    void onAFullJavaStackEachHandlerRunsThereOrIsReportedForThatThread() throws Exception {
        Heard<Thread> reported = new Heard<>();
        // A handler that only writes a field cannot overflow halfway.
        Thread[] ranOn = new Thread[2000];
        CLEvent[] gates = IntStream.range(0, ranOn.length).mapToObj(
                index -> listen(rig.userEvent(), (event, status) -> ranOn[index] = Thread.currentThread()))
                .toArray(CLEvent[]::new);
        rig.open(listen(rig.userEvent(), (event, status) -> { }));
        Thread game = new Thread(() -> {
            openWhileUnwinding(gates);
            awaitFreed(Kind.EVENT);
            Await.until("the reports", () -> Stream.of(ranOn).filter(it -> it == null).count() <= reported.size());
        });
        game.setUncaughtExceptionHandler((thread, thrown) -> {
            if (thrown instanceof StackOverflowError) reported.add(thread);
            else uncaught.add(thrown);
        });
        game.start();
        game.join();
        assertEquals(new HashSet<>(asList(game, null)), new HashSet<>(asList(ranOn)));
        assertEquals(singleton(game), new HashSet<>(reported.soFar()));
    }

    @Test
    void aHandlerThatInterruptsItselfDoesNotSilenceLaterOnes() {
        Rig silent = rigOn(Pose.POCL_3);
        for (int i = 1; i <= 2; i++) {
            silent.fail(listen(silent.userEvent(), () -> {
                Thread.currentThread().interrupt();
                threads.add(Thread.currentThread());
            }));
            threads.await(i);
        }
    }

    /** Overflows the stack, and opens one gate in each frame on the way back. Returns how many are open. */
    private static int openWhileUnwinding(CLEvent[] gates) {
        int open = 0;
        try {
            open = openWhileUnwinding(gates);
            if (open == gates.length) return open;
            clSetUserEventStatus(gates[open], CL_COMPLETE);
            return open + 1;
        } catch (StackOverflowError full) {
            return open;
        }
    }

    private void fire(DriverThreads on, int count) {
        Markers.listenTo(rig.queue, count, noteThread);
        on.complete();
        on.await();
    }

    private static boolean isDrivers(Thread thread) {
        return thread.getName().startsWith("Clarion driver");
    }
}
