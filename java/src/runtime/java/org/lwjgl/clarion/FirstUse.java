package org.lwjgl.clarion;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** What waits until the game uses this LWJGL. A launcher may load classes early, or in a loader that it throws away. */
public final class FirstUse {
    private static final AtomicReference<Supplier<String>> TRACE = new AtomicReference<>();

    /** For the drivers' threads. */
    static volatile ClassLoader contextLoader = Lwjgl.LOADER;
    private static volatile boolean hasCome;

    private FirstUse() {
    }

    /** For a thread of the game's. */
    public static void note() {
        ClassLoader current = Thread.currentThread().getContextClassLoader();
        if (contextLoader == Lwjgl.LOADER && current != contextLoader && seesThisLwjgl(current)) {
            contextLoader = current;
        }
        hasCome = true;
        startTrace();
    }

    static void trace(Supplier<String> file) {
        TRACE.set(file);
        if (hasCome) {
            startTrace();
        }
    }

    private static void startTrace() {
        Supplier<String> file = TRACE.getAndSet(null);
        try {
            if (file != null) {
                Tracing.start(file.get());
            }
        } catch (IOException | IllegalStateException e) {
            System.err.println("Clarion: " + e.getMessage());
        }
    }

    /** A mod loader does, and need not have LWJGL's loader as an ancestor. */
    private static boolean seesThisLwjgl(ClassLoader loader) {
        try {
            return loader != null
                    && loader.loadClass(Lwjgl.anchor).getClassLoader() == Lwjgl.LOADER;
        } catch (ClassNotFoundException | RuntimeException | LinkageError unseen) {
            return false;
        }
    }
}
