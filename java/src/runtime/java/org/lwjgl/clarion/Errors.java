package org.lwjgl.clarion;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The option {@code errors}: adds the game's frames to each error, and has Rust print and count it. */
public final class Errors {
    private static final int MOST_FRAMES = 4;
    /** A command that fails after this many later ones were enqueued is reported without its frames. */
    private static final int MOST_SITES = 1 << 14;
    private static final Map<String, String> JARS = new ConcurrentHashMap<>();

    /** Gives the jar of a class by its name, or "". Null while the option is off. */
    private static volatile UnaryOperator<String> jarFinder;
    private static Throwable[] sites;
    private static long[] commands;

    private Errors() {
    }

    public static boolean areOn() {
        return jarFinder != null;
    }

    /** For an error of the call that this thread is making. Returns the code. */
    public static int check(int code, String function) {
        if (code < 0 && areOn()) {
            report(Native.errorName(code) + " in " + function, "");
        }
        return code;
    }

    /** The message of a failure that the API throws. */
    public static String describe(String what, int code, Collection<String> logs) {
        StringBuilder message = new StringBuilder(what + ": " + Native.errorName(code) + " (" + code + ")");
        logs.forEach(log -> message.append('\n').append(log));
        return message.toString();
    }

    public static void report(String heading, String detail) {
        report(heading, detail, new Throwable());
    }

    static synchronized void switchOn(UnaryOperator<String> finder) {
        sites = new Throwable[MOST_SITES];
        commands = new long[MOST_SITES];
        jarFinder = finder;
        Native.reportErrors();
    }

    static void noteSite(long command) {
        Throwable site = new Throwable();
        synchronized (Errors.class) {
            sites[(int) (command % MOST_SITES)] = site;
            commands[(int) (command % MOST_SITES)] = command;
        }
    }

    /** {@code text} is a heading, and the driver's words on further lines. The command 0 is none. */
    static void reportFromRust(String text, long command) {
        int end = text.indexOf('\n');
        report(text.substring(0, end), text.substring(end + 1), command == 0 ? new Throwable() : siteOf(command));
    }

    private static synchronized Throwable siteOf(long command) {
        int place = (int) (command % MOST_SITES);
        return commands[place] == command ? sites[place] : null;
    }

    private static void report(String heading, String detail, Throwable site) {
        StringBuilder frames = new StringBuilder();
        if (site != null) {
            for (StackTraceElement frame : Sites.frames(site, MOST_FRAMES)) {
                frames.append(Sites.text(frame).replace('\n', ' ')).append(jarOf(frame.getClassName())).append('\n');
            }
        }
        Native.reportError(heading, detail, frames.toString());
    }

    private static String jarOf(String className) {
        String known = JARS.get(className);
        if (known == null) {
            String jar = jarFinder.apply(className).replace('\n', ' ');
            known = jar.isEmpty() ? "" : " [" + jar + "]";
            JARS.put(className, known);
        }
        return known;
    }
}
