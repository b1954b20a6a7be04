package org.lwjgl.clarion;

import java.io.IOException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The runtime as the loader-independent part of the API sees it, through reflection and in JDK types alone.
 *
 * <p>This package is on no class path. The installer defines it once in LWJGL's class loader, where every copy of the
 * API finds it: shaded ones, since the name is not Clarion's, and those of mods, since launchers send
 * {@code org.lwjgl} to that loader.
 */
public final class Control {
    /** Rises whenever the API of one release can no longer use the runtime of another. */
    public static final int REVISION = 3;

    private Control() {
    }

    public static Object installation() {
        return Installation.current;
    }

    /** Defines a class of the API in LWJGL's loader. */
    public static void lend(byte[] code) {
        try {
            Native.define(Lwjgl.LOADER, code);
        } catch (LinkageError notWanted) {
            // The loader has a class of that name already, or this one is for the other LWJGL.
        }
    }

    public static int revision() {
        return REVISION;
    }

    public static long[] statistics() {
        return Native.statistics();
    }

    public static synchronized void setDiagnostics(boolean on) {
        Classes.initialize(Sites.class);
        Labels.followsObjects |= on;
        Labels.diagnosing = on;
        Native.setDiagnostics(on);
    }

    /** {@code jarFinder} gives the jar of a class by its name. */
    public static void findJarsWith(UnaryOperator<String> jarFinder) {
        Sites.jarFinder = jarFinder;
    }

    public static synchronized void reportErrors() {
        Classes.initialize(Sites.class);
        Labels.followsObjects = true;
        Errors.switchOn();
    }

    public static void markFrame() {
        if (Labels.tracing) {
            Native.markFrame();
        }
    }

    /** {@code file} is asked then, once. */
    public static void traceFromFirstUse(Supplier<String> file) {
        FirstUse.trace(file);
    }

    public static void startTrace(String path) throws IOException {
        FirstUse.note();
        Tracing.start(path);
    }

    public static void stopTrace() throws IOException {
        FirstUse.note();
        Tracing.stop();
    }

    public static long setNativeHook(int id, long function, long argument) {
        return Native.setNativeHook(id, function, argument);
    }

    public static long setListener(int id, Object listener) {
        return Native.setListener(id, listener);
    }

    public static void clearHook(int id) {
        Native.clearHook(id);
    }

    public static long[] getHook(int id) {
        return Native.getHook(id);
    }

    public static boolean isHookLive(long serial) {
        return Native.isHookLive(serial);
    }
}
