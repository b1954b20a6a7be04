package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Hook;
import dev.clarion.Kind;
import dev.clarion.Phase;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.NativeHook;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.HookLog;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Native hooks, and hooks that change while callbacks run. */
class HookLoadTest extends ScriptedTest {
    private final AtomicInteger calls = new AtomicInteger();
    private final CLEventCallback handler = onEvent(calls::incrementAndGet);

    @Test
    void aNativeHookGetsItsArgumentAndTheDocumentedRecord() {
        NativeHook probe = new NativeHook(0);
        set(probe);
        assertEquals(probe.function, Hook.get(Kind.EVENT).function());
        assertEquals(MemoryUtil.getAddress(probe.argument), Hook.get(Kind.EVENT).argument());
        assertNull(Hook.get(Kind.EVENT).listener());
        CLEvent marker = listen(Markers.marker(rig.queue), handler);
        driver.finish(FAILURE);
        driver.await();

        assertEquals(4, probe.calls());
        ByteBuffer register = probe.record(0);
        ByteBuffer enter = probe.record(1);
        for (Phase phase : Phase.values()) {
            ByteBuffer record = probe.record(phase.ordinal());
            assertEquals(phase.ordinal(), record.getInt(0));
            assertEquals(Kind.EVENT.ordinal(), record.getInt(4));
            assertTrue(record.getLong(24) >= register.getLong(24), "time");
            assertEquals(register.getLong(32), record.getLong(32), "correlation");
        }
        assertEquals(marker.getPointer(), enter.getLong(8));
        assertEquals(FAILURE, enter.getInt(16));
        assertNotEquals(register.getInt(20), enter.getInt(20), "thread");
    }

    @Test
    void swappedUnderLoadNoFunctionGetsAnothersArgumentAndNoneRunsOnceRetired() {
        NativeHook[] probes = {new NativeHook(0), new NativeHook(1)};
        Hook current = set(probes[0]);
        try (DriverThreads senders = DriverThreads.persistent(3)) {
            Markers.listenTo(rig.queue, 60_000, handler);
            senders.complete();
            for (int turn = 1; calls.get() < 60_000; turn++) {
                Hook replaced = current;
                current = set(probes[turn % 2]);
                Await.until("the hook to retire", replaced::isRetired);
                NativeHook retired = probes[1 - turn % 2];
                long heard = retired.calls();
                Thread.yield();
                assertEquals(heard, retired.calls());
            }
        }
        assertEquals(0, probes[0].strays() + probes[1].strays());
        assertEquals(4 * 60_000, probes[0].calls() + probes[1].calls());
    }

    @Test
    void aHookThatStillRunsOnAnotherThreadIsNotRetired() {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch leave = new CountDownLatch(1);
        Markers.listenTo(rig.queue, 1, handler);
        Hook hook = Hook.set(Kind.EVENT, (phase, kind, object, status, thread, nanos, correlation) -> {
            entered.countDown();
            Await.latch(leave);
        });
        driver.complete();
        Await.latch(entered);
        Hook.clear(Kind.EVENT);
        assertFalse(hook.isRetired());
        leave.countDown();
        Await.until("the hook to retire", hook::isRetired);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONTEXT_ERROR", "PRINTF"})
    void aRepeatingHandlerIsEnteredForEachMessageAndFreedOnce(Kind kind) {
        HookLog log = new HookLog();
        Hook.set(kind, log);
        try (Rig mine = newRig(onError(text -> calls.incrementAndGet()))) {
            check(clSetPrintfCallback(mine.context, onPrintf(text -> calls.incrementAndGet())));
            driver.reportError(mine.context.getPointer(), terminated("x"), 2);
            driver.print(mine.context.getPointer(), terminated("x"), 1, 2);
            driver.await();
            assertEquals(2, growth(now -> now.delivered(kind)));
            assertEquals(1, pending(kind));
        }
        assertEquals(asList(Phase.REGISTER, Phase.ENTER, Phase.EXIT, Phase.ENTER, Phase.EXIT, Phase.FREE),
                log.awaitPhases(6));
    }

    private static Hook set(NativeHook probe) {
        return Hook.set(Kind.EVENT, probe.function, MemoryUtil.getAddress(probe.argument));
    }
}
