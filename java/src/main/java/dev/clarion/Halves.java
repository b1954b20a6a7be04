package dev.clarion;

import dev.clarion.boot.Installer;
import java.util.Objects;
import org.lwjgl.clarion.Control;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.ClarionEvents;

/** The checks of the API that names LWJGL's types. They come before any use of the runtime, which they may define. */
final class Halves {
    private static volatile boolean hasRuntime;
    private static volatile boolean hasOpenCl;

    private Halves() {
    }

    /** Installs what can still be installed: a mailbox may be for either half. */
    static void requireRuntime() {
        if (!hasRuntime) {
            Installer.prepare(Halves.class.getClassLoader(), Control.REVISION);
            hasRuntime = true;
        }
    }

    static void require(Api api) {
        requireRuntime();
        Clarion.install(api, Halves.class.getClassLoader());
    }

    static void requireOpenCl() {
        if (!hasOpenCl) {
            require(Api.OPENCL);
            hasOpenCl = true;
        }
    }

    /** For a query. */
    static void requireAlive(CLEvent event) {
        Objects.requireNonNull(event, "event");
        requireOpenCl();
        refuseUnless(ClarionEvents.isAlive(event), event);
    }

    /** For a registration. */
    static void requireUnreleased(CLEvent event) {
        Objects.requireNonNull(event, "event");
        requireOpenCl();
        refuseUnless(ClarionEvents.takesHandlers(event), event);
    }

    private static void refuseUnless(boolean isUsable, CLEvent event) {
        if (!isUsable) {
            throw new IllegalArgumentException("The event has been released: " + event);
        }
    }
}
