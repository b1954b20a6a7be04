package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.driver.Pose;
import dev.clarion.driver.Signals;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever takes SIGSEGV, and in whichever order, Java's faults work and a real crash leaves its report. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class SignalsTest {
    @ParameterizedTest
    @ValueSource(strings = {
        "FIRST_DRIVER",
        "FIRST_DRIVER SECOND_DRIVER",
        "FIRST_DRIVER FIRST_DRIVER",
        "FIRST_DRIVER SECOND_DRIVER FIRST_DRIVER",
        "FIRST_DRIVER CRASH_REPORTER SECOND_DRIVER",
        "CRASH_REPORTER FIRST_DRIVER",
        "FIRST_DRIVER COMPILER",
        "COMPILER COMPILER SECOND_DRIVER",
    })
    void eachTakerSeesARealCrashOnceAndThenTheJvmReportsIt(String takers, @TempDir Path folder) {
        Path report = folder.resolve("hs_err.log");
        String output = Child.withAgent(Crashes.class, (Object[]) takers.split(" ")).option("-XX:ErrorFile=" + report)
                .endsByCrash();
        assertTrue(Files.exists(report), output);
        String crash = output.substring(output.indexOf("crashing"));
        for (String taker : takers.split(" ")) assertEquals(2, crash.split(taker + " saw").length, crash);
    }

    @Test
    void aHandlerThatIsSetOutsideADriversCallIsLeftInFront() {
        Child.withAgent(LoadsAReporter.class).succeeds();
    }

    static final class Crashes {
        private static int[] nothing;

        public static void main(String[] takers) {
            Pose.POCL_7.take();
            Rig rig = new Rig();
            for (String name : takers) {
                Signals taker = Signals.valueOf(name);
                if (taker == Signals.CRASH_REPORTER) {
                    taker.take();
                } else {
                    taker.takeInBuilds();
                    check(clBuildProgram(rig.program(GOOD_SOURCE), rig.device, "", null));
                    assertFalse(taker.isInFront());
                }
                assertThrows(NullPointerException.class, () -> nothing[0]++);
            }
            System.out.println("crashing");
            Signals.crash();
        }
    }

    static final class LoadsAReporter {
        public static void main(String[] arguments) {
            Pose.POCL_3.take();
            Rig rig = new Rig();
            listen(rig.userEvent(), () -> { });
            Signals.CRASH_REPORTER.take();
            check(clBuildProgram(rig.program(GOOD_SOURCE), rig.device, "", null));
            Await.elapsed(TimeUnit.MILLISECONDS.toNanos(300));
            assertTrue(Signals.CRASH_REPORTER.isInFront());
        }
    }
}
