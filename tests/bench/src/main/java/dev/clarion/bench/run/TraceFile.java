package dev.clarion.bench.run;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The trace that a recording contender leaves in the benchmark's folder. */
public final class TraceFile {
    public static final String NAME = "trace.json";

    private static final Pattern DROPPED = Pattern.compile("\"droppedRecords\": ?(\\d+)");
    private static final int LAST_LINE_BYTES = 50;

    private TraceFile() {}

    /** Deletes the trace, if there is one, and notes what it dropped: dropping is cheaper than recording. */
    static void collect(Path folder, Cell cell) throws IOException {
        Path trace = folder.resolve(NAME);
        if (!Files.exists(trace)) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(trace.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(file.length(), LAST_LINE_BYTES)];
            file.seek(file.length() - end.length);
            file.readFully(end);
            Matcher dropped = DROPPED.matcher(new String(end, "UTF-8"));
            cell.notes.add(String.format("%s: a trace of %d MB; records dropped: %s.", cell, file.length() >> 20,
                    dropped.find() ? dropped.group(1) : "unknown"));
        }
        Files.delete(trace);
    }
}
