package org.lwjgl.clarion;

import java.io.IOException;

/**
 * The runtime as the loader-independent part of the API sees it, through reflection and in JDK types alone.
 *
 * <p>This package is on no class path. The installer defines it once in LWJGL's class loader, where every copy of the
 * API finds it: shaded ones, since the name is not Clarion's, and those of mods, since launchers send
 * {@code org.lwjgl} to that loader.
 */
public final class Control {
    /** Rises whenever the API of one release can no longer use the runtime of another. */
    public static final int REVISION = 2;

    private static volatile Object installation;

    private Control() {
    }

    static void start(Object owner) {
        installation = owner;
    }

    /** The installer's state, to which a second copy of Clarion defers. */
    public static Object installation() {
        return installation;
    }

    public static int revision() {
        return REVISION;
    }

    public static long[] statistics() {
        return Native.statistics();
    }

    public static synchronized void setDiagnostics(boolean on) {
        Labels.diagnosing = on;
        Native.setDiagnostics(on);
    }

    public static synchronized void startTrace(String path) throws IOException {
        if (Labels.tracing) {
            throw new IllegalStateException("A trace is already being written; call Clarion.stopTrace() first");
        }
        Labels.tracing = true;
        try {
            Native.startTrace(path);
        } catch (IllegalStateException e) {
            Labels.tracing = false;
            throw new IOException(e.getMessage(), e);
        }
    }

    public static synchronized void stopTrace() throws IOException {
        try {
            Native.stopTrace();
        } catch (IllegalStateException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            Labels.tracing = false;
        }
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
