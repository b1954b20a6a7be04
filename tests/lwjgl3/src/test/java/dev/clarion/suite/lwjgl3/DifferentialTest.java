package dev.clarion.suite.lwjgl3;

import dev.clarion.suite.rig.Comparison;
import dev.clarion.suite.rig.RandomTraffic;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random legal programs do the same on stock LWJGL and under the agent, and the driver gets the same commands. */
class DifferentialTest {
    @ParameterizedTest(name = "with handlers: {0}")
    @ValueSource(booleans = {false, true})
    void transfersOnSeveralThreads(boolean hasHandlers) throws IOException {
        Comparison.assertAgree(Traffic.class, hasHandlers);
    }

    static final class Traffic {
        public static void main(String[] arguments) throws Exception {
            RandomTraffic.run(new Calls(), arguments);
            // On stock a driver's attached threads can hang the exit.
            Runtime.getRuntime().halt(0);
        }
    }
}
