package org.lwjgl.clarion;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Finds the game's own frames in a stack trace. */
public final class Sites {
    /** Gives the jar or folder of a class by its name, or "". */
    static volatile UnaryOperator<String> jarFinder = name -> "";
    /** The line of the game's that a thread of Clarion's is working for. */
    static final ThreadLocal<Throwable> ASKER = new ThreadLocal<>();

    /** Shading may have moved Clarion's API. LWJGL's demos are games. */
    private static final Pattern NOT_OF_GAME = Pattern.compile("(java|jdk|sun)\\..*|org\\.lwjgl\\.(?!test\\.).*"
            + "|.*clarion\\.(Mailbox|Futures|Handles|Completions|EventTimes|Halves)(\\$.*)?");
    private static final String UNKNOWN = "an unknown place";
    private static final int INNERMOST_FRAMES = 4;
    private static final Map<String, String> JARS = new ConcurrentHashMap<>();

    private Sites() {
    }

    /** The innermost. */
    public static String first(Throwable site) {
        for (StackTraceElement frame : site.getStackTrace()) {
            if (isOfGame(frame)) {
                return text(frame);
            }
        }
        return UNKNOWN;
    }

    static Throwable here() {
        Throwable asker = ASKER.get();
        return asker != null ? asker : new Throwable();
    }

    /** A line for each of the innermost, which may all be an engine's, and for the first of each further jar. */
    static String frames(Throwable site) {
        StringBuilder lines = new StringBuilder();
        Set<String> jars = new HashSet<>();
        int count = 0;
        for (StackTraceElement frame : site.getStackTrace()) {
            if (isOfGame(frame)) {
                String jar = jarOf(frame.getClassName());
                if (jars.add(jar) || count < INNERMOST_FRAMES) {
                    lines.append(text(frame)).append(jar).append('\n');
                }
                count++;
            }
        }
        return lines.toString();
    }

    private static boolean isOfGame(StackTraceElement frame) {
        return !NOT_OF_GAME.matcher(frame.getClassName()).matches();
    }

    /** Without the names of loaders and modules that later JDKs add. */
    private static String text(StackTraceElement frame) {
        return new StackTraceElement(frame.getClassName(), frame.getMethodName(), frame.getFileName(),
                frame.getLineNumber()).toString().replace('\n', ' ');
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
