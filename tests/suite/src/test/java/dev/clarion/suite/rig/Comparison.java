package dev.clarion.suite.rig;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A random program's runs on stock LWJGL and under the agent: what it prints, and the calls that the driver gets. */
public final class Comparison {
    public static final int PROGRAMS = Integer.getInteger("suite.seeds", 40);
    private static final String STATUS_QUERY = "clGetEventInfo";

    private final List<String> transcript;
    private final Map<String, Long> calls;

    private Comparison(Child game) throws IOException {
        Path log = Files.createTempFile("clarion-calls", ".log");
        try {
            game.environment("OPENCL_LAYERS", System.getProperty("suite.spy")).environment("SPY_LOG", log);
            transcript = Stream.of(game.succeeds().split("\\R")).filter(it -> it.startsWith("seed ")).collect(toList());
            calls = Files.readAllLines(log).stream().collect(groupingBy(name -> name, TreeMap::new, counting()));
        } finally {
            Files.delete(log);
        }
    }

    /** Some drivers' quirks have Clarion ask after the events that have handlers. */
    public static void assertAgree(Class<?> program, boolean hasHandlers) throws IOException {
        assumeFalse(Driver.is(Driver.SCRIPTED, Driver.OCLGRIND, Driver.CLOVER), "it has no threads of its own");
        // Stock survives a driver's signal handlers only with this library.
        String jsig = Paths.get(System.getProperty("sun.boot.library.path"), "libjsig.so").toString();
        String preload = jsig + " " + System.getenv().getOrDefault("LD_PRELOAD", "");
        Comparison stock =
                new Comparison(Child.withoutAgent(program, PROGRAMS, hasHandlers).environment("LD_PRELOAD", preload));
        Comparison clarion = new Comparison(Child.withAgent(program, PROGRAMS, hasHandlers));

        assertEquals(hasHandlers, stock.transcript.stream().filter(line -> line.contains("heard")).count() > PROGRAMS);
        assertIterableEquals(stock.transcript, clarion.transcript);
        assertTrue(stock.calls.containsKey("clEnqueueWriteBuffer"), "the OpenCL loader takes no layers");
        if (hasHandlers && !Driver.is(Driver.INTEL)) {
            stock.calls.remove(STATUS_QUERY);
            clarion.calls.remove(STATUS_QUERY);
        }
        assertEquals(stock.calls, clarion.calls);
    }
}
