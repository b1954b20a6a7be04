package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callbacks enter Java the way that was asked for, and none is lost when that changes under load. */
class CrossingTest {
    @ParameterizedTest
    @ValueSource(strings = {"jni", "ffm", ""})
    void isTheOneAskedFor(String choice) {
        boolean foreign = !choice.equals("jni") && JRE.currentVersionNumber() >= 22;
        Child.withAgent(Game.class, foreign).option("-Dclarion.crossing=" + choice)
                .option("-XX:+UnlockDiagnosticVMOptions").option("-XX:+ShowHiddenFrames").succeeds();
    }

    static final class Game {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            DriverThreads threads = DriverThreads.persistent(2);
            AtomicInteger calls = new AtomicInteger();
            AtomicBoolean foreign = new AtomicBoolean();
            Await.until("the crossing", () -> {
                calls.set(0);
                Markers.listenTo(rig.queue, 3000, onEvent(calls::incrementAndGet));
                listen(Markers.marker(rig.queue), () -> foreign.set(enteredThroughAMethodHandle()));
                threads.complete();
                threads.await();
                assertEquals(3000, calls.get());
                return foreign.get() == Boolean.parseBoolean(arguments[0]);
            });
        }

        private static boolean enteredThroughAMethodHandle() {
            StackTraceElement[] frames = new Throwable().getStackTrace();
            return frames[frames.length - 1].getClassName().startsWith("java.lang.invoke.");
        }
    }
}
