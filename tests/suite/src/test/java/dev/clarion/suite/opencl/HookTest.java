package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Hook;
import dev.clarion.Kind;
import dev.clarion.Phase;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.HookLog;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Threads;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;

/** A hook hears the life of each callback of its kind. */
class HookTest extends MailboxFixture {
    private static final List<Phase> LIFE = asList(Phase.REGISTER, Phase.ENTER, Phase.EXIT, Phase.FREE);

    private final HookLog log = new HookLog();

    @ParameterizedTest
    @EnumSource
    void hearsFourPhasesInOrderUnderOneId(OneShot shot) {
        Hook.set(shot.kind, log);
        shot.provoke(rig, census, () -> assertEquals(2, log.entries.size()));
        assertEquals(LIFE, log.awaitPhases(4));
        HookLog.Entry previous = log.entries.soFar().get(0);
        for (HookLog.Entry entry : log.entries.soFar()) {
            assertEquals(shot.kind, entry.kind);
            assertEquals(previous.correlation, entry.correlation);
            assertTrue(entry.nanos >= previous.nanos);
            previous = entry;
        }
    }

    @Test
    void hearsTheObjectAndTheStatus() {
        Hook.set(Kind.EVENT, log);
        Heard<Integer> given = new Heard<>();
        CLEvent gate = listen(rig.userEvent(), (event, status) -> given.add(status));
        rig.fail(gate);
        List<HookLog.Entry> entries = log.entries.await(4);
        for (HookLog.Entry entry : entries.subList(0, 3)) assertEquals(gate.getPointer(), entry.object);
        assertEquals(given.awaitOne(), entries.get(1).status);
    }

    @Test
    void hearsAMailboxHandlerOnTheThreadThatDrains() throws Exception {
        Hook.set(Kind.EVENT, log);
        arrive(1, this::noteThread);
        assertEquals(singletonList(Phase.REGISTER), log.awaitPhases(1));
        assertEquals(1, Await.result(Threads.start(mailbox::drain)));
        assertEquals(LIFE, log.awaitPhases(4));
        List<HookLog.Entry> entries = log.entries.soFar();
        assertNotEquals(entries.get(0).thread, entries.get(1).thread);
        assertEquals(entries.get(1).thread, entries.get(2).thread);
    }

    @Test
    void eachRegistrationHasAnIdOfItsOwn() {
        Hook.set(Kind.EVENT, log);
        for (int i = 0; i < 50; i++) OneShot.COMMAND.provoke(rig, census, this::noteThread);
        assertEquals(50, log.entries.await(200).stream().map(entry -> entry.correlation).distinct().count());
    }

    @Test
    void aRefusedHandlerIsFreedWithoutBeingEntered() {
        Hook.set(Kind.EVENT, log);
        assertEquals(CL_INVALID_VALUE, clSetEventCallback(rig.userEvent(), 999, onEvent(this::noteThread)));
        assertEquals(asList(Phase.REGISTER, Phase.FREE), log.awaitPhases(2));
    }

    @Test
    void hearsTheExitOfAHandlerThatThrows() {
        Hook.set(Kind.EVENT, log);
        OneShot.COMMAND.provoke(rig, census, () -> {
            throw new ArithmeticException();
        });
        assertEquals(LIFE, log.awaitPhases(4));
        uncaught.take(1);
    }

    @Test
    void hearsNoOtherKindAndNothingOnceCleared() {
        assertNull(Hook.get(Kind.EVENT));
        Hook hook = Hook.set(Kind.EVENT, log);
        assertSame(log, Hook.get(Kind.EVENT).listener());
        assertFalse(hook.isRetired());
        OneShot.DESTRUCTOR.provoke(rig, census, this::noteThread);
        Hook.clear(Kind.EVENT);
        assertNull(Hook.get(Kind.EVENT));
        Await.until("the hook to retire", hook::isRetired);
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        census.assertCollected();
        assertEquals(0, log.entries.size());
    }

    @Test
    void mayReplaceItselfAndIsNotRetiredWhileItRuns() {
        Heard<Boolean> retiredInside = new Heard<>();
        Hook first = Hook.set(Kind.EVENT, (phase, kind, object, status, thread, nanos, correlation) -> {
            Hook running = Hook.get(Kind.EVENT);
            Hook.set(Kind.EVENT, log);
            retiredInside.add(running.isRetired());
        });
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        assertEquals(LIFE.subList(1, 4), log.awaitPhases(3));
        assertFalse(retiredInside.awaitOne());
        Await.until("the hook to retire", first::isRetired);
    }

    @Test
    void aListenerThatThrowsCostsNoCallback() {
        Hook.set(Kind.EVENT, (phase, kind, object, status, thread, nanos, correlation) -> {
            throw new ArithmeticException("a mistake in a listener");
        });
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        census.assertCollected();
        threads.awaitOne();
        uncaught.take(4);
    }

    @Test
    void aClearedListenerIsCollectable() {
        Hook.set(Kind.EVENT, census.watch(new HookLog()));
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        threads.awaitOne();
        Hook.clear(Kind.EVENT);
        census.assertCollected();
    }

    @Test
    void aNullHookIsRefused() {
        assertThrows(NullPointerException.class, () -> Hook.set(Kind.EVENT, null));
        assertThrows(IllegalArgumentException.class, () -> Hook.set(Kind.EVENT, 0, 0));
        assertNull(Hook.get(Kind.EVENT));
    }
}
