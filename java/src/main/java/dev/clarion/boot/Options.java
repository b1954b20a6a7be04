package dev.clarion.boot;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The agent's options: {@code trace=FILE}, {@code diagnostics} and {@code errors}. */
final class Options implements Supplier<String> {
    private static final String KNOWN = "(?i:trace(?=\\s*=)|diagnostics|errors)";
    private static final String QUOTED = "\"[^\"]*\"|'[^']*'";
    /** After a comma or a semicolon any option may follow. After a space only options may, as a path has spaces too. */
    private static final String NEXT =
            "\\s*$|\\s*[,;][,;\\s]*(?:$|" + KNOWN + "\\s*(?:$|[=,;\\s]))|(?:\\s+" + KNOWN + ")+\\s*(?:$|[=,;])";
    private static final String OPTION = "[,;\\s]*(?:(?i:trace)\\s*=\\s*(?:(" + QUOTED + ")(?=$|[,;\\s])"
            + "|(.*?)(?=" + NEXT + "))|([^,;\\s=]*\\s*=\\s*[^,;\\s]*|[^,;\\s]+))";
    /** A file's name, and what follows its extension. */
    private static final String AFTER_JSON = "(?i)(.*\\.json)[,;:&+|\\s]([^/\\\\]*)";
    /** A name whose end may be meant as further options. */
    private static final String DOUBTFUL =
            "(?i).*(?:[,;]\\s*[\\w-]+(?:=[\\w-]*)?|\\s-+\\w+|\\s(?:diagn|err)\\w*)|[=\"'].*";

    private final Instrumentation instrumentation;
    private final Set<Class<?>> applied = ConcurrentHashMap.newKeySet();
    private final AtomicInteger traces = new AtomicInteger();
    private String trace;
    private boolean diagnostics;
    private boolean errors;

    /** Reports what it cannot use, and keeps the rest. Takes null. */
    Options(String text, Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
        if (text != null) {
            read(text);
        }
    }

    private void read(String text) {
        String file = null;
        for (Matcher option = Pattern.compile(OPTION).matcher(withoutOuterQuotes(text)); option.find();) {
            if (option.group(3) != null) {
                setSwitch(option.group(3));
            } else {
                file = option.group(1) != null ? path(option.group(1)) : unquotedPath(option.group(2));
            }
        }
        if (file != null) {
            beginTrace(new File(file));
        }
    }

    /** A path as it is typed into a launcher, where no shell removes quotes or expands {@code ~}. */
    static String path(String typed) {
        String path = unquoted(typed);
        return path.startsWith("~/") || path.startsWith("~\\")
                ? System.getProperty("user.home") + path.substring(1) : path;
    }

    boolean reportsErrors() {
        return errors;
    }

    /** Every LWJGL gets them. A launcher may load one that it never uses, so a trace waits for the first use. */
    void applyOnce(Class<?> control) {
        if (!applied.add(control)) {
            return;
        }
        if (errors || diagnostics) {
            findJars(control, this);
        }
        if (errors) {
            Reflection.call(control, null, "reportErrors");
        }
        if (diagnostics) {
            Reflection.call(control, null, "setDiagnostics", true);
        }
        if (trace != null) {
            Reflection.call(control, null, "traceFromFirstUse", this);
        }
    }

    /** The options are null without the agent. */
    static void findJars(Class<?> control, Options options) {
        Reflection.call(control, null, "findJarsWith", new JarFinder(options == null ? null : options.instrumentation));
    }

    /** The file for one more LWJGL's trace. */
    @Override
    public String get() {
        int number = traces.incrementAndGet();
        return number == 1 ? trace : trace.replaceFirst("(?i)(\\.json)?$", "-" + number + "$1");
    }

    private void setSwitch(String option) {
        String plain = option.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
        if (plain.matches("diagnostics(=|=true|=false)?")) {
            diagnostics = !plain.endsWith("false");
        } else if (plain.matches("errors(=|=true|=false)?")) {
            errors = !plain.endsWith("false");
        } else {
            ignore(option);
        }
    }

    /** Null if it is not clear which file is meant. */
    private String unquotedPath(String typed) {
        Matcher parts = Pattern.compile(AFTER_JSON).matcher(typed);
        if (parts.matches()) {
            for (String option : parts.group(2).split("[,;:&+|\\s]+")) {
                if (!option.isEmpty()) {
                    setSwitch(option);
                }
            }
            return path(parts.group(1));
        } else if (typed.isEmpty() || typed.matches(KNOWN)) {
            Notices.say("the option trace= names no file; the game runs without a trace");
            if (!typed.isEmpty()) {
                setSwitch(typed);
            }
        } else if (typed.matches(DOUBTFUL)) {
            Notices.say("cannot tell where the file's name ends in \"trace=" + typed
                    + "\"; put the name in quotes. The game runs without a trace");
        } else {
            return path(typed);
        }
        return null;
    }

    /** Quotes around the whole text, or around each option. */
    private static String withoutOuterQuotes(String text) {
        return text.trim().matches("(?:(?:\"[^\"]*\")[,;\\s]*)+") ? text.replace("\"", "") : unquoted(text);
    }

    private static void ignore(String option) {
        Notices.say("ignoring the unknown option \"" + option
                + "\"; the options are trace=FILE, diagnostics and errors");
    }

    /**
     * Recording starts with LWJGL's first use. A bad path is reported now, and the file is valid if that never comes.
     */
    private void beginTrace(File file) {
        String path = file.getAbsolutePath();
        if (file.exists() && !file.isFile() && !file.isDirectory()) {
            // A pipe's reader would take the first close for the end.
            trace = path;
            return;
        }
        try (OutputStream out = new FileOutputStream(path)) {
            out.write("{\"traceEvents\":[],\"droppedRecords\":0}\n".getBytes(StandardCharsets.UTF_8));
            trace = path;
        } catch (IOException e) {
            Notices.say("cannot write the trace to " + (e instanceof FileNotFoundException ? "" : path + ": ")
                    + e.getMessage() + "; the game runs without one");
        }
    }

    private static String unquoted(String typed) {
        String text = typed.trim();
        boolean isQuoted =
                text.length() >= 2 && "\"'".indexOf(text.charAt(0)) >= 0 && text.endsWith(text.substring(0, 1));
        return isQuoted ? text.substring(1, text.length() - 1) : text;
    }
}
