package dev.clarion.demo;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** Prints runs side by side. The arguments are the folder of their figures, and their names. */
public final class Comparison {
    private Comparison() {
    }

    public static void main(String[] arguments) throws IOException {
        List<Properties> runs = new ArrayList<>();
        StringBuilder heading = new StringBuilder(label(""));
        for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            runs.add(Meter.read(Paths.get(arguments[0], name + ".properties")));
            heading.append(String.format("%12s", name));
        }
        Properties first = runs.get(0);
        System.out.printf("%s frames of %s terrain chunks, each checked, after a warm-up, on %s%n%n%s%n",
                first.get("frames"), first.get("callbacksPerFrame"), first.get("device"), heading);
        row(runs, "frame time, median (ms)", "medianMillis", "%12.2f");
        row(runs, "frame time, 99th percentile (ms)", "slowMillis", "%12.2f");
        row(runs, "callbacks per second", "callbacksPerSecond", "%,12.0f");
        row(runs, "threads made", "threads", "%,12.0f");
        row(runs, "garbage collections", "collections", "%,12.0f");
        row(runs, "buffers lost in changes of level", "leaked", "%,12.0f");
    }

    private static void row(List<Properties> runs, String title, String key, String format) {
        StringBuilder line = new StringBuilder(label(title));
        for (Properties run : runs) {
            line.append(String.format(Locale.ROOT, format, Double.valueOf(run.getProperty(key))));
        }
        System.out.println(line);
    }

    private static String label(String text) {
        return String.format("%-34s", text);
    }
}
