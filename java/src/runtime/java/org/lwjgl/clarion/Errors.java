package org.lwjgl.clarion;

import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;

/** The option {@code errors}: adds the game's frames to each error, and has Rust count it and word it. */
public final class Errors {
    /** A command that fails after this many later ones were enqueued is reported without its frames. */
    private static final int MOST_SITES = 1 << 14;
    private static final AtomicBoolean HAS_TOLD_OF_NO_OUTPUT = new AtomicBoolean();

    private static volatile boolean areOn;
    private static Throwable[] sites;
    private static long[] commands;

    private Errors() {
    }

    public static boolean areOn() {
        return areOn;
    }

    /** For an error of the call that this thread is making. Returns the code. */
    public static int check(int code, String function) {
        if (code < 0 && areOn()) {
            report(Native.errorName(code) + " in " + function, "");
        }
        return code;
    }

    public static void tellOfNoDebugOutput() {
        if (!HAS_TOLD_OF_NO_OUTPUT.getAndSet(true)) {
            print("Clarion: this OpenGL context has no debug output, so its errors are not reported; "
                    + "that needs KHR_debug, ARB_debug_output or AMD_debug_output");
        }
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

    static synchronized void switchOn() {
        if (areOn) {
            return;
        }
        sites = new Throwable[MOST_SITES];
        commands = new long[MOST_SITES];
        areOn = true;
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
        report(text.substring(0, end), text.substring(end + 1), command == 0 ? Sites.here() : siteOf(command));
    }

    private static synchronized Throwable siteOf(long command) {
        int place = (int) (command % MOST_SITES);
        return commands[place] == command ? sites[place] : null;
    }

    /** Through {@code System.err}, which a launcher may have sent to the log that players pass on. */
    static void print(String text) {
        if (!text.isEmpty()) {
            for (String line : text.split("\n")) {
                System.err.println(line);
            }
            System.err.flush();
        }
    }

    private static void report(String heading, String detail, Throwable site) {
        print(Native.reportError(heading, detail, site == null ? "" : Sites.frames(site)));
    }
}
