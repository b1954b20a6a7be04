package dev.clarion.suite.rig;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;

/** A trace file, read by a strict parser: standard JSON in UTF-8, no repeated key and nothing after the end. */
public final class Trace {
    private static final ObjectMapper PARSER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final JsonNode root;

    public Trace(Path file) throws IOException {
        root = PARSER.readTree(file.toFile());
        assertTrue(root.required("traceEvents").isArray());
        for (JsonNode slice : events("X")) {
            assertTrue(slice.required("name").isTextual() && slice.required("ts").isNumber(), slice::toString);
            assertTrue(slice.required("dur").asDouble(-1) >= 0, slice::toString);
            assertTrue(slice.has("pid") && slice.has("tid"), slice::toString);
        }
    }

    public List<JsonNode> events(String phase) {
        return StreamSupport.stream(root.get("traceEvents").spliterator(), false)
                .filter(event -> event.required("ph").asText().equals(phase)).collect(toList());
    }

    public List<JsonNode> slices(String category) {
        return events("X").stream().filter(slice -> slice.path("cat").asText().equals(category)).collect(toList());
    }

    public List<JsonNode> arrowEnds(String phase, String name) {
        return events(phase).stream().filter(end -> end.get("name").asText().equals(name)).collect(toList());
    }

    public List<String> callbackNames() {
        return names("callback");
    }

    public List<String> names(String category) {
        return slices(category).stream().map(slice -> slice.get("name").asText()).collect(toList());
    }

    /** The name of the track that an event lies on. */
    public String track(JsonNode event) {
        return events("M").stream()
                .filter(it -> it.get("name").asText().equals("thread_name") && onOneTrack(it, event))
                .map(it -> it.at("/args/name").asText()).findFirst().orElse("");
    }

    public long dropped() {
        return root.required("droppedRecords").asLong();
    }

    /** Whether the event starts within the slice, on its track. Times are in microseconds, to three places. */
    public static boolean encloses(JsonNode slice, JsonNode event) {
        double offset = start(event) - start(slice);
        return onOneTrack(slice, event) && offset > -0.001 && offset < slice.get("dur").asDouble() + 0.001;
    }

    public static double start(JsonNode event) {
        return event.get("ts").asDouble();
    }

    private static boolean onOneTrack(JsonNode one, JsonNode other) {
        return one.get("pid").equals(other.get("pid")) && one.get("tid").equals(other.get("tid"));
    }
}
