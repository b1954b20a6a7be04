package dev.clarion.demo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;

class LevelsTest {
    @Test
    void theGameWithMailboxesGetsEveryBufferBack() throws IOException {
        String results = System.getProperty("demo.results");
        assertEquals("0", Meter.read(Paths.get(results, "mailbox.properties")).getProperty("leaked"));
    }
}
