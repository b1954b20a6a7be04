package org.lwjgl.clarion;

import java.util.HashMap;
import java.util.Map;

/** Names handlers for the timeline, and the places where they were registered for diagnostics. Rust gets numbers. */
public final class Labels extends ClassValue<Integer> {
    static volatile boolean tracing;
    static volatile boolean diagnosing;
    /** Whether one of those is on, or a hook is set. */
    static volatile boolean isObserved;

    private static final Labels CLASSES = new Labels();
    private static final Map<String, Integer> TEXTS = new HashMap<>();

    private Labels() {
    }

    public static boolean isTracing() {
        return tracing;
    }

    /** The bits that a tag gains while diagnostics are on. */
    public static int ofSite(Object handler) {
        return diagnosing ? of(name(handler.getClass()) + ", registered at " + caller()) << Wire.SITE_SHIFT : 0;
    }

    /** The bits that a handler's result gains while a trace is recorded. */
    static int ofClass(Object handler) {
        return tracing ? CLASSES.get(Cancellable.unwrap(handler).getClass()) << Wire.LABEL_SHIFT : 0;
    }

    @Override
    protected Integer computeValue(Class<?> handler) {
        return of(name(handler));
    }

    private static synchronized int of(String text) {
        return TEXTS.computeIfAbsent(text, Native::label);
    }

    /** A lambda's class ends in an address, which differs from run to run. */
    private static String name(Class<?> handler) {
        return handler.getName().replaceFirst("/.*", "");
    }

    private static String caller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            boolean isLwjgl = name.startsWith("org.lwjgl.open") || name.startsWith("org.lwjgl.clarion.");
            if (!isLwjgl && !name.endsWith("clarion.Mailbox") && !name.endsWith("clarion.Futures")) {
                return frame.toString();
            }
        }
        return "an unknown place";
    }
}
