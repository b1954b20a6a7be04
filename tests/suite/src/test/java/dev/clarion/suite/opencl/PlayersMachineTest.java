package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Census;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLProgram;

/** What a machine without development packages, and without libjsig, needs. */
@EnabledOnOs(OS.LINUX)
class PlayersMachineTest {
    @BeforeEach
    void needsARealDriver() {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver needs no ICD loader and takes no signals");
    }

    @Test
    void openCLLoadsWhereOnlyTheVersionedLibraryDoes(@TempDir Path folder) throws IOException {
        Driver.onlyOn(Driver.POCL, "the ICD loader is the same for all");
        // The dynamic loader gives up at the first file of that name, so an empty one hides the machine's own.
        Files.createFile(folder.resolve("libOpenCL.so"));
        Function<Child, Child> hiding =
                game -> game.environment("LD_LIBRARY_PATH", folder).option("-Djava.library.path=" + folder);
        assertMentions(hiding.apply(Child.withoutAgent(Loads.class)).endsWith(1), "Could not locate OpenCL library");
        hiding.apply(Child.withAgent(Loads.class)).succeeds();
    }

    @Test
    void javaExceptionsThatRestOnSignalsStillWork() {
        Child.withAgent(TrapsSignals.class).succeeds();
    }

    @Test
    void ctrlCStillRunsShutdownHooks() {
        assertMentions(Child.withAgent(Interrupted.class).endsByCtrlC(), "the game was saved");
    }

    static final class Interrupted {
        public static void main(String[] arguments) throws IOException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the game was saved")));
            Rig rig = new Rig();
            check(clBuildProgram(rig.program(GOOD_SOURCE), rig.device, "", null));
            Child.pressCtrlC();
        }
    }

    static final class Loads {
        public static void main(String[] arguments) {
            assertTrue(new Rig().finishedUpload().isValid());
        }
    }

    static final class TrapsSignals {
        private static int zero;
        private static int[] nothing;

        public static void main(String[] arguments) {
            Rig rig = new Rig();
            trap();
            divideByZeroInAKernel(rig);
            trap();
            CountDownLatch inHandler = new CountDownLatch(1);
            OneShot.COMMAND.provoke(new Rig(), new Census(), () -> {
                trap();
                inHandler.countDown();
            });
            Await.latch(inHandler);
        }

        /** OpenCL allows that, and PoCL survives it by a signal handler of its own. */
        private static void divideByZeroInAKernel(Rig rig) {
            CLProgram program = rig.program("kernel void divide(global int *out, int by) { out[0] = 7 / by; }");
            check(clBuildProgram(program, rig.device, "", null));
            trap();
            CLKernel kernel = clCreateKernel(program, "divide", null).setArg(0, rig.buffer(4)).setArg(1, 0);
            check(clEnqueueTask(rig.queue, kernel, null, null));
            check(clFinish(rig.queue));
        }

        /** More than once, since some drivers' handlers give way after the first signal. */
        private static void trap() {
            for (int i = 0; i < 3; i++) {
                assertThrows(ArithmeticException.class, () -> System.out.println(7 / zero));
                assertThrows(NullPointerException.class, () -> nothing[0]++);
            }
        }
    }
}
