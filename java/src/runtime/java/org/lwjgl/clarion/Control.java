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
    public static final int REVISION = 2;

    private Control() {
    }

    public static Object installation() {
        return Installation.current;
    }

    /** Defines a class of the API in LWJGL's loader. */
    public static void lend(byte[] code) {
        try {
            Native.define(Installation.LOADER, code);
        } catch (LinkageError notWanted) {
            // The loader has a class of that name already, or this one is for the other LWJGL.
        }
    }

    public static int revision() {
        return REVISION;
    }

    public static long[] statistics() {
        long[] numbers = Native.statistics();
        numbers[Wire.BACKLOG] = Inbox.all().stream().mapToLong(Inbox::backlog).sum();
        BriefLock.lock();
        long[] ofMailboxes =
                {Waits.registered, Waits.delivered, Waits.failed, Waits.threw, Waits.registered - Waits.ended};
        BriefLock.unlock();
        for (int column = 0; column < ofMailboxes.length; column++) {
            numbers[Wire.FIRST_COUNT + Wire.EVENT * ofMailboxes.length + column] += ofMailboxes[column];
        }
        return numbers;
    }

    public static synchronized void setDiagnostics(boolean on) {
        Labels.followsObjects |= on;
        Labels.diagnosing = on;
        Native.setDiagnostics(on);
        noteObservers();
    }

    /** {@code jarFinder} gives the jar of a class by its name. */
    public static synchronized void reportErrors(UnaryOperator<String> jarFinder) {
        Labels.followsObjects = true;
        Errors.switchOn(jarFinder);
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
        beginTrace(path);
    }

    static synchronized void beginTrace(String path) throws IOException {
        if (Labels.tracing) {
            throw new IllegalStateException("A trace is already being written; call Clarion.stopTrace() first");
        }
        Labels.tracing = true;
        try {
            Native.startTrace(path);
            noteObservers();
        } catch (IllegalStateException e) {
            Labels.tracing = false;
            throw new IOException(e.getMessage(), e);
        }
    }

    public static void stopTrace() throws IOException {
        FirstUse.note();
        endTrace();
    }

    private static synchronized void endTrace() throws IOException {
        try {
            Native.stopTrace();
        } catch (IllegalStateException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            Labels.tracing = false;
            noteObservers();
        }
    }

    public static long setNativeHook(int id, long function, long argument) {
        long serial = Native.setNativeHook(id, function, argument);
        noteObservers();
        return serial;
    }

    public static long setListener(int id, Object listener) {
        long serial = Native.setListener(id, listener);
        noteObservers();
        return serial;
    }

    public static void clearHook(int id) {
        Native.clearHook(id);
        noteObservers();
    }

    public static long[] getHook(int id) {
        return Native.getHook(id);
    }

    public static boolean isHookLive(long serial) {
        return Native.isHookLive(serial);
    }

    /** Not under this class's own lock, which {@link #endTrace} holds while a hook may be calling. */
    private static void noteObservers() {
        synchronized (Labels.class) {
            Labels.isObserved = Native.isObserved();
        }
    }
}
