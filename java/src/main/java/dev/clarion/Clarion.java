package dev.clarion;

import dev.clarion.boot.Installer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Installs Clarion under LWJGL, and shows what callbacks do. Every method is thread-safe.
 *
 * <p>A game that is started with {@code -javaagent:clarion.jar} need not call {@link #install()}, but may.
 */
public final class Clarion {
    private Clarion() {
    }

    /**
     * Installs both halves. Call it before the first use of OpenCL; OpenGL's half is in time whenever it comes.
     * Calling it again does nothing. On LWJGL 3 there is only OpenCL's half, which installs later too.
     *
     * @throws InstallException if a half cannot be installed. That half is left as it was; the other is installed if it
     *     can be, and {@link #isInstalled} tells.
     */
    public static void install() {
        InstallException first = null;
        for (Api api : Api.values()) {
            try {
                if (Installer.isOffered(api)) {
                    install(api);
                }
            } catch (InstallException e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /**
     * Installs one half, under the LWJGL that Clarion's class loader or else the thread's context loader sees.
     *
     * @param api the half
     * @throws InstallException if it is too late, the platform is not supported or LWJGL does not match
     */
    public static void install(Api api) {
        Installer.install(api, null);
    }

    /**
     * Installs one half, under the LWJGL that a class loader sees.
     *
     * @param api the half
     * @param seesLwjgl LWJGL's class loader, or one below it
     * @throws InstallException if it is too late, the platform is not supported or LWJGL does not match
     */
    public static void install(Api api, ClassLoader seesLwjgl) {
        Installer.install(api, Objects.requireNonNull(seesLwjgl, "seesLwjgl"));
    }

    /**
     * Tells whether a half is installed, by this copy of Clarion, by another or by the agent. The agent installs a
     * half on its first use, so until that has failed, its halves count as installed. Asking installs nothing.
     *
     * @param api the half
     * @return whether its callbacks go through Clarion
     */
    public static boolean isInstalled(Api api) {
        return Installer.isInstalled(api);
    }

    /** {@return a snapshot of what callbacks have done so far} */
    public static Statistics statistics() {
        return new Statistics((long[]) Installer.control("statistics"));
    }

    /**
     * Switches diagnostics, as the agent's option {@code diagnostics} does. While they are on, statistics have
     * percentiles, and each registration takes a stack trace, so that the summary at exit can say what was
     * leaked. Queues that are made from now on are profiled for that summary.
     *
     * @param on the new state
     */
    public static void setDiagnostics(boolean on) {
        Installer.report("setDiagnostics", on);
    }

    /**
     * Reports OpenCL's errors from now on, with their causes and the game's lines, as the agent's option {@code errors}
     * does. Call it after {@link #install()} and before the game makes its objects. Only the agent can also turn on
     * OpenGL's debug output.
     */
    public static void reportErrors() {
        Installer.report("reportErrors");
    }

    /**
     * Starts a timeline, as the agent's option {@code trace=FILE} does. The file is Chrome trace JSON, which Perfetto
     * opens; it is complete after {@link #stopTrace} or when the JVM exits. Start it before the game makes its
     * queues, or those without profiling show only their enqueues.
     *
     * @param file where to write; it is replaced
     * @throws IOException if it cannot be written
     * @throws IllegalStateException if a trace is being written already
     */
    public static void startTrace(Path file) throws IOException {
        writing("startTrace", file.toAbsolutePath().toString());
    }

    /**
     * Completes the timeline's file. Does nothing if there is none.
     *
     * @throws IOException if the file could not be written to its end
     */
    public static void stopTrace() throws IOException {
        writing("stopTrace");
    }

    private static void writing(String method, Object... arguments) throws IOException {
        try {
            Installer.control(method, arguments);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
