package org.lwjgl.clarion;

import java.util.HashMap;
import java.util.Map;

/** Names handlers for the timeline, and the places where they were registered for diagnostics. Rust gets numbers. */
public final class Labels extends ClassValue<Integer> {
    static volatile boolean tracing;
    static volatile boolean diagnosing;
    static volatile boolean followsObjects;

    private static final Labels CLASSES = new Labels();
    private static final ThreadLocal<Boolean> IS_REGISTERING = new ThreadLocal<>();
    private static final Map<String, Integer> TEXTS = new HashMap<>();

    private Labels() {
    }

    /** Whether objects' lives are or were followed, for diagnostics or for errors. */
    public static boolean followsObjects() {
        return followsObjects;
    }

    /** The bits that a tag gains while diagnostics are on. Under a trace, a lambda gets its name here. */
    public static int ofSite(Object handler) {
        if (tracing && handler != null && handler.getClass().isSynthetic()) {
            IS_REGISTERING.set(true);
            CLASSES.get(handler.getClass());
            IS_REGISTERING.set(null);
        }
        return diagnosing ? describe(handler) << Wire.SITE_SHIFT : 0;
    }

    /** The bits that a handler's result gains while a trace is recorded. */
    static int ofClass(Object handler) {
        return !tracing ? 0 : (handler instanceof Cancellable
                ? of(((Cancellable) handler).name) : CLASSES.get(handler.getClass())) << Wire.LABEL_SHIFT;
    }

    /** A future has no handler of the game's, so it is named after the line that made it. */
    static String ofFuture() {
        return tracing ? "future of " + Sites.first(new Throwable()) : "future";
    }

    /** Of a thread that is calling the driver. {@code what} is {@link Wire#OF_CALL} or one of its like. */
    static int ofCaller(int what) {
        if (what == Wire.OF_THREAD) {
            return of(Thread.currentThread().getName());
        }
        return of(what == Wire.OF_CALL ? Sites.frames(Sites.here())
                : "a callback, registered at " + Sites.first(new Throwable()));
    }

    /** Comes when the class's first handler is registered under a trace, or else when one runs. */
    @Override
    protected Integer computeValue(Class<?> handler) {
        boolean isLambda = handler.isSynthetic() && IS_REGISTERING.get() != null;
        return of(isLambda ? "lambda of " + Sites.first(new Throwable()) : name(handler));
    }

    private static int describe(Object handler) {
        String name = handler instanceof Cancellable ? "a future" : name(handler.getClass());
        return of(name + ", registered at " + Sites.first(new Throwable()));
    }

    private static synchronized int of(String text) {
        return TEXTS.computeIfAbsent(text, Native::label);
    }

    /** A lambda's class ends in an address, which differs from run to run. */
    private static String name(Class<?> handler) {
        return handler.getName().replaceFirst("/.*", "");
    }
}
