package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Futures;
import dev.clarion.Kind;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLNativeKernel;
import org.lwjgl.opencl.CLProgram;

/** A one-shot callback runs at most once and is freed once, however the driver fires it. */
class MisfiringTest extends ScriptedTest {
    private final AtomicInteger calls = new AtomicInteger();

    @ParameterizedTest
    @EnumSource
    void whenItFiresTwice(OneShot shot) {
        Setting.EXTRA_FIRINGS.set(1);
        // What the first firing registers takes over the freed slot, and must not be run by the second.
        CLEvent later = rig.userEvent();
        shot.provoke(rig, census, () -> {
            calls.incrementAndGet();
            listen(later, calls::incrementAndGet);
        });
        assertFreedAfter(1);
        rig.open(later);
        assertEquals(2, calls.get());
    }

    @Test
    void whenItNeverFiresEachHandlerIsFreedUnrunOnceTheContextIsDestroyed() {
        Setting.OPENCL_3.on();
        Heard<OneShot> ran = new Heard<>();
        try (Rig mine = newRig(null)) {
            // Clarion retains a user event until its callback, which would keep the context alive here.
            Set<OneShot> shots = EnumSet.complementOf(EnumSet.of(OneShot.USER_EVENT));
            for (OneShot shot : shots) shot.provoke(mine, census, () -> ran.add(shot));
            assertEquals(shots, EnumSet.copyOf(ran.take(shots.size())), "while the driver does fire");
            Setting.EXTRA_FIRINGS.set(-1);
            for (OneShot shot : shots) shot.provoke(mine, census, () -> ran.add(shot));
        }
        census.assertCollected();
        assertEquals(emptyList(), ran.soFar());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void whenItReturnsAnErrorWithOrWithoutFiring(int firings) {
        CLEvent healthy = listen(rig.userEvent(), calls::incrementAndGet);
        CLEvent event = rig.userEvent();
        CLMem buffer = rig.buffer(64);
        CLProgram program = rig.program(GOOD_SOURCE);
        Setting.REFUSAL.set(CL_OUT_OF_RESOURCES);
        Setting.FIRE_WHEN_REFUSING.set(firings);
        assertEquals(nCopies(4, CL_OUT_OF_RESOURCES), asList(
                clSetEventCallback(event, CL_COMPLETE, census.watch(onEvent(calls::incrementAndGet))),
                clSetMemObjectDestructorCallback(buffer, census.watch(onDestroy(this::count))),
                clBuildProgram(program, rig.device, "", census.watch(onBuild(this::count))),
                rig.compile(program, census.watch(onCompile(this::count)))));
        assertFalse(rig.link(GOOD_SOURCE, census.watch(onLink(this::count))).isValid());
        CLNativeKernel kernel = nativeKernel(this::count);
        assertEquals(CL_OUT_OF_RESOURCES, clEnqueueNativeKernel(rig.queue, kernel, null, null, null, null));
        census.assertCollected();
        assertEquals(5 * firings, calls.get());
        calls.set(0);
        rig.open(event);
        rig.open(healthy);
        assertEquals(1, calls.get());
    }

    @Test
    void whenItFiresOnAnotherThreadAsTheRegistrationReturns() {
        Setting.COMPLETE_AT_ONCE.on();
        Setting.DEFER_LATE_EVENT_CALLBACKS.on();
        CLEventCallback handler = onEvent(calls::incrementAndGet);
        Future<?> game = Threads.start(() -> Markers.listenTo(rig.queue, 20_000, handler));
        while (!game.isDone()) runDeferred();
        runDeferred();
        awaitFreed(Kind.EVENT);
        assertEquals(20_000, calls.get());
    }

    @ParameterizedTest
    @EnumSource
    void theRealErrorOfACommandIsReported(Pose pose) {
        Heard<Integer> statuses = new Heard<>();
        Markers.listenTo(rigOn(pose).queue, 3000, onEvent((event, status) -> statuses.add(status)));
        driver.finish(CL_OUT_OF_RESOURCES);
        assertEquals(nCopies(3000, CL_OUT_OF_RESOURCES), statuses.await(3000));
    }

    @Test
    void aSilentFailureIsFoundBehindMuchPendingWork() {
        Rig silent = rigOn(Pose.POCL_3);
        CLEvent gate = silent.userEvent();
        CLEventCallback waiting = onEvent(calls::incrementAndGet);
        for (int i = 0; i < 30_000; i++) listen(gate, waiting);
        Heard<Integer> statuses = new Heard<>();
        listen(Markers.marker(silent.queue), (event, status) -> statuses.add(status));
        driver.finish(CL_OUT_OF_RESOURCES);
        assertEquals(CL_OUT_OF_RESOURCES, statuses.awaitOne());
        assertEquals(0, calls.get());
    }

    @Test
    void aReleasedEventIsNotTakenForItsSuccessorAtTheSameAddress() {
        CLEvent released = rig.finishedUpload();
        long address = released.getPointer();
        check(clReleaseEvent(released));
        CLEvent successor = listen(rig.userEvent(), calls::incrementAndGet);
        assertEquals(address, successor.getPointer());
        assertThrows(IllegalArgumentException.class, () -> Futures.of(released, Runnable::run));
        rig.open(successor);
        assertEquals(1, calls.get());
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN", "POCL_3", "POCL_7"})
    void aNativeKernelThatTheDriverCancelsIsFreed(Pose pose) {
        CLCommandQueue queue = rigOn(pose).queue;
        check(clEnqueueNativeKernel(queue, census.watch(nativeKernel(this::count)), null, null, null, null));
        driver.finish(CL_OUT_OF_RESOURCES);
        assertFreedAfter(0);
        assertEquals(1, growth(now -> now.failed(Kind.NATIVE_KERNEL)));
        check(clEnqueueNativeKernel(queue, census.watch(nativeKernel(this::count)), null, null, null, null));
        complete();
        assertFreedAfter(1);
    }

    private void count(Object argument) {
        calls.incrementAndGet();
    }

    private void assertFreedAfter(int expectedCalls) {
        census.assertCollected();
        assertEquals(expectedCalls, calls.get());
    }
}
