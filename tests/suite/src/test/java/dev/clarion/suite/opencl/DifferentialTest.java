package dev.clarion.suite.opencl;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.RandomProgram;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random legal programs do the same on stock LWJGL and under the agent. */
class DifferentialTest {
    private static final int PROGRAMS = Integer.getInteger("suite.seeds", 40);

    @Test
    void transcriptsAgree() {
        assumeTrue(Driver.is(Driver.POCL, Driver.POCL7, Driver.NVIDIA), "stock does not survive the other drivers");
        // Stock survives a driver's signal handlers only with this library.
        Path jsig = Paths.get(System.getProperty("sun.boot.library.path"), "libjsig.so");
        List<String> stock =
                transcript(Child.withoutAgent(RandomProgram.class, PROGRAMS).environment("LD_PRELOAD", jsig));
        List<String> clarion = transcript(Child.withAgent(RandomProgram.class, PROGRAMS));
        assertTrue(stock.stream().filter(line -> line.contains("heard")).count() > PROGRAMS, "too few callbacks");
        assertIterableEquals(stock, clarion);
    }

    private static List<String> transcript(Child game) {
        return Stream.of(game.succeeds().split("\\R")).filter(line -> line.startsWith("seed ")).collect(toList());
    }
}
