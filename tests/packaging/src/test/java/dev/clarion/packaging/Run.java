package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A process that is expected to succeed, and checks of what it printed. */
final class Run {
    private final Process process;
    private final Path log;

    Run(ProcessBuilder command, Path log) throws IOException {
        this.log = log;
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** Waits for the end, and returns standard output and standard error together. */
    List<String> output() throws Exception {
        boolean ended = process.waitFor(10, TimeUnit.MINUTES);
        process.destroyForcibly();
        List<String> lines = Files.readAllLines(log);
        assertTrue(ended && process.exitValue() == 0, () -> "The process failed:\n" + String.join("\n", lines));
        return lines;
    }

    List<String> linesWith(String text) throws Exception {
        return output().stream().filter(line -> line.contains(text)).collect(Collectors.toList());
    }

    Run prints(int lines, String text) throws Exception {
        assertEquals(lines, linesWith(text).size(), "Lines with '" + text + "' in:\n" + String.join("\n", output()));
        return this;
    }

    Run mentions(String text) throws Exception {
        assertTrue(!linesWith(text).isEmpty(), "No '" + text + "' in:\n" + String.join("\n", output()));
        return this;
    }

    /** Only Clarion gives a driver's thread this name. */
    Run heardThroughClarion(int games) throws Exception {
        return prints(games, "callback with status 0 on Clarion driver").prints(0, "Clarion: ");
    }

    Run heardThroughStock() throws Exception {
        return prints(1, "callback with status 0 on Thread-");
    }

    Run gotMail(int games) throws Exception {
        return prints(games, "mail with status 0 on main");
    }

    /** The one native library of Clarion's that the game had mapped. */
    Path library() throws Exception {
        return Paths.get(prints(1, "library /").linesWith("library /").get(0).substring("library ".length()));
    }
}
