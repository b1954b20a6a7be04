package dev.clarion.demo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads the trace of the demo's traced run with a strict parser, and compares it with the game's own count. */
class DemoTraceTest {
    private static JsonNode trace;
    private static int delivered;

    @BeforeAll
    static void load() throws IOException {
        Path results = Paths.get(System.getProperty("demo.results"));
        delivered = Integer.parseInt(Meter.read(results.resolve("traced.properties")).getProperty("delivered"));
        assertTrue(delivered > 0);
        trace = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build().readTree(results.resolve("trace.json").toFile());
    }

    @Test
    void hasOneNamedSliceForEachCallback() {
        assertEquals(0, trace.required("droppedRecords").asLong());
        List<JsonNode> slices = slices("callback");
        assertEquals(delivered, slices.size());
        for (JsonNode slice : slices) {
            assertTrue(slice.required("name").asText().endsWith("ChunkFinished"), slice::toString);
            assertTrue(slice.required("ts").isNumber() && slice.required("dur").asDouble() >= 0, slice::toString);
        }
    }

    @Test
    void hasOneArrowForEachCallback() {
        assertEquals(delivered, flowIds("s").size());
        assertEquals(flowIds("s"), flowIds("f"));
    }

    @Test
    void hasOneSliceForEachCommand() {
        // A chunk is a kernel and a read.
        assertEquals(2 * delivered, slices("command").size());
    }

    private static Set<JsonNode> flowIds(String phase) {
        return events(phase, event -> event.required("name").asText().equals("registered")).stream()
                .map(event -> event.required("id")).collect(Collectors.toSet());
    }

    private static List<JsonNode> slices(String category) {
        return events("X", event -> event.path("cat").asText().equals(category));
    }

    private static List<JsonNode> events(String phase, Predicate<JsonNode> wanted) {
        return StreamSupport.stream(trace.required("traceEvents").spliterator(), false)
                .filter(event -> event.required("ph").asText().equals(phase))
                .filter(wanted)
                .collect(Collectors.toList());
    }
}
