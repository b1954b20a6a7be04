package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Kind;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.OpenCLTest;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.CLProgram;

/** A one-shot callback runs at most once and is freed exactly once. */
class OnceTest extends OpenCLTest {
    private final AtomicInteger calls = new AtomicInteger();

    @ParameterizedTest
    @EnumSource
    void runsOnceAndIsThenCollectable(OneShot shot) {
        shot.provoke(rig, census, calls::incrementAndGet);
        census.assertCollected();
        assertEquals(1, calls.get());
    }

    @Test
    void oneHandlerRegisteredThreeTimesRunsThreeTimes() {
        CLEventCallback handler = onEvent(calls::incrementAndGet);
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 3; i++) listen(gate, handler);
        rig.open(gate);
        awaitFreed(Kind.EVENT);
        assertEquals(3, calls.get());
    }

    @Test
    void aHandlerOnAUserEventThatIsAlreadySetRuns() {
        CLEvent gate = rig.userEvent();
        rig.open(gate);
        listen(gate, calls::incrementAndGet);
        awaitFreed(Kind.EVENT);
        assertEquals(1, calls.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"source", "option", "compile", "link"})
    void aFailingBuildDisturbsNoOtherCallback(String mistake) {
        Driver.assumeCompiler();
        // The handler registers anew, so that a second free of the build's slot would hit a live callback.
        CLEvent gate = rig.userEvent();
        AtomicInteger others = new AtomicInteger();
        listen(gate, others::incrementAndGet);
        failToBuild(mistake, program -> {
            calls.incrementAndGet();
            listen(gate, others::incrementAndGet);
        });
        census.assertCollected();
        assertTrue(calls.get() <= 1, "calls: " + calls);
        rig.open(gate);
        Await.count(1 + calls.get(), others::get);
    }

    private void failToBuild(String mistake, Consumer<CLProgram> body) {
        switch (mistake) {
            case "source":
                clBuildProgram(rig.program(BAD_SOURCE), rig.device, "", census.watch(onBuild(body)));
                break;
            case "option":
                clBuildProgram(rig.program(GOOD_SOURCE), rig.device, "-no-such-option", census.watch(onBuild(body)));
                break;
            case "compile":
                rig.compile(rig.program(BAD_SOURCE), census.watch(onCompile(body)));
                break;
            default:
                rig.link(UNLINKABLE_SOURCE, census.watch(onLink(body)));
        }
    }
}
