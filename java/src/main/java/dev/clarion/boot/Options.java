package dev.clarion.boot;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The agent's options: {@code trace=FILE} and {@code diagnostics}, separated by commas. */
final class Options {
    /** A comma ends an option only where something like an option follows, so that a path may contain commas. */
    private static final String SEPARATOR = ",(?=\\s*[\\w-]*\\s*(=|,|$))";

    private String trace;
    private boolean diagnostics;

    /** Reports what it cannot use, and keeps the rest. */
    Options(String text) {
        for (String option : unquoted(text).split(SEPARATOR)) {
            String[] parts = option.split("=", 2);
            String name = parts[0].trim().toLowerCase(Locale.ROOT);
            String value = parts.length == 2 ? parts[1].trim() : "";
            if (name.equals("trace") && !path(value).isEmpty()) {
                beginTrace(new File(path(value)).getAbsolutePath());
            } else if (name.equals("diagnostics") && value.matches("(?i)|true|false")) {
                diagnostics = !value.equalsIgnoreCase("false");
            } else if (!option.trim().isEmpty()) {
                Agent.say("ignoring the unknown option \"" + option.trim()
                        + "\"; the options are trace=FILE and diagnostics");
            }
        }
    }

    /** A path as it is typed into a launcher, where no shell removes quotes or expands {@code ~}. */
    static String path(String typed) {
        String path = unquoted(typed);
        return path.startsWith("~/") || path.startsWith("~\\")
                ? System.getProperty("user.home") + path.substring(1) : path;
    }

    void apply(Class<?> control) {
        if (diagnostics) {
            Reflection.call(control, null, "setDiagnostics", true);
        }
        try {
            if (trace != null) {
                Reflection.call(control, null, "startTrace", trace);
            }
        } catch (RuntimeException e) {
            Agent.say(e.getMessage());
        }
    }

    /**
     * Recording starts with LWJGL's first use. A bad path is reported now, and the file is valid if that never comes.
     */
    private void beginTrace(String path) {
        try (OutputStream out = new FileOutputStream(path)) {
            out.write("{\"traceEvents\":[],\"droppedRecords\":0}\n".getBytes(StandardCharsets.UTF_8));
            trace = path;
        } catch (IOException e) {
            Agent.say("cannot write the trace to " + e.getMessage() + "; the game runs without one");
        }
    }

    private static String unquoted(String typed) {
        String text = typed.trim();
        boolean isQuoted =
                text.length() >= 2 && "\"'".indexOf(text.charAt(0)) >= 0 && text.endsWith(text.substring(0, 1));
        return isQuoted ? text.substring(1, text.length() - 1) : text;
    }
}
