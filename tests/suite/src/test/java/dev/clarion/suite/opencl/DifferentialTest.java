package dev.clarion.suite.opencl;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clarion.suite.rig.Comparison;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.RandomProgram;
import dev.clarion.suite.rig.RandomTraffic;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random legal programs do the same on stock LWJGL and under the agent, and the driver gets the same commands. */
class DifferentialTest {
    @Test
    void handlersOfEveryKind() throws IOException {
        assumeTrue(Driver.is(Driver.POCL, Driver.POCL7, Driver.NVIDIA), "stock does not survive the other drivers");
        Comparison.assertAgree(RandomProgram.class, true);
    }

    @ParameterizedTest(name = "with handlers: {0}")
    @ValueSource(booleans = {false, true})
    void transfersOnSeveralThreads(boolean hasHandlers) throws IOException {
        Comparison.assertAgree(Traffic.class, hasHandlers);
    }

    static final class Traffic {
        public static void main(String[] arguments) throws Exception {
            RandomTraffic.run(new Calls(), arguments);
        }
    }
}
