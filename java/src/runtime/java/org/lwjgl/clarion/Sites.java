package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the game's own frames in a stack trace. */
public final class Sites {
    /** Shading may have moved Clarion's API. LWJGL's demos are games. */
    private static final Pattern NOT_OF_GAME = Pattern.compile("(java|jdk|sun)\\..*|org\\.lwjgl\\.(?!test\\.).*"
            + "|.*clarion\\.(Mailbox|Futures|Handles|Completions|EventTimes|Halves)(\\$.*)?");
    private static final String UNKNOWN = "an unknown place";

    private Sites() {
    }

    /** The innermost. */
    public static String first(Throwable site) {
        List<StackTraceElement> frames = frames(site, 1);
        return frames.isEmpty() ? UNKNOWN : text(frames.get(0));
    }

    static List<StackTraceElement> frames(Throwable site, int most) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : site.getStackTrace()) {
            if (frames.size() < most && !NOT_OF_GAME.matcher(frame.getClassName()).matches()) {
                frames.add(frame);
            }
        }
        return frames;
    }

    /** Without the names of loaders and modules that later JDKs add. */
    static String text(StackTraceElement frame) {
        return new StackTraceElement(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber()).toString();
    }
}
