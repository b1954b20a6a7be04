package dev.clarion.boot;

import dev.clarion.Api;
import dev.clarion.InstallException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.lwjgl.clarion.Installation;

/**
 * Finds LWJGL and the one runtime under it, which may be another copy's. Nothing in this package waits for a lock: its
 * caller may be loading a class, and any line here may need that class loader.
 */
public final class Installer {
    /** Null without the agent. */
    static volatile Options agentOptions;

    /** For each LWJGL's loader, the runtime's {@code Control}. */
    private static final Map<ClassLoader, Class<?>> STARTED = new ConcurrentHashMap<>();
    /** Why the agent could not start one. It does not try again. */
    private static final Map<ClassLoader, InstallException> REFUSED = new ConcurrentHashMap<>();
    /** The loader that Clarion was last started in, for callers that can see none. */
    private static volatile ClassLoader latest;

    private Installer() {
    }

    /** {@code seesLwjgl} is null for the LWJGL that is at hand. */
    public static void install(Api api, ClassLoader seesLwjgl) {
        try {
            ask(started(requireLwjgl(seesLwjgl != null ? seesLwjgl : findLwjgl())), "install", halfOf(api), false);
        } catch (InstallException | SecurityException e) {
            throw refusal(e);
        }
    }

    public static boolean isInstalled(Api api) {
        try {
            ClassLoader loader = lwjglLoader(findLwjgl());
            Class<?> control = loader == null ? null : Starter.existing(loader);
            boolean isPromised =
                    agentOptions != null && loader != null && !REFUSED.containsKey(loader) && isOffered(api);
            return control == null ? isPromised : (Boolean) ask(control, "isInstalled", halfOf(api))
                    || isPromised && (Boolean) ask(control, "isStillToCome", halfOf(api));
        } catch (InstallException | SecurityException cannotInstallEither) {
            return false;
        }
    }

    /** False for OpenGL's half where the LWJGL at hand is version 3. */
    public static boolean isOffered(Api api) {
        ClassLoader loader = api.equals(Api.OPENCL) ? null : lwjglLoader(findLwjgl());
        return loader == null || Starter.visible(loader, Installation.ANCHOR) != null;
    }

    /** Starts the runtime for an API class of this loader, and installs what can still be installed. */
    public static void prepare(ClassLoader apiLoader, int revision) {
        if (!Reflection.call(control(apiLoader), null, "revision").equals(revision)) {
            throw refusal(
                    new InstallException("a version that this one cannot work with came first. Keep only one.", null));
        }
        for (Api api : new Api[] {Api.OPENCL, Api.OPENGL}) {
            try {
                install(api, apiLoader);
            } catch (InstallException ignored) {
                // Whatever needs this half installs again, and then throws.
            }
        }
    }

    /** Calls a method of the runtime's {@code Control}. */
    public static Object control(String method, Object... arguments) {
        return Reflection.call(control(null), null, method, arguments);
    }

    /** The same for one that switches reports on. */
    public static void report(String method, Object... arguments) {
        Options.findJars(control(null), agentOptions);
        control(method, arguments);
    }

    /** LWJGL is loading this class. Returns what is to be defined in its place, or null. */
    static byte[] serveAgent(String half, ClassLoader loader, String name, byte[] code) {
        if (REFUSED.containsKey(loader)) {
            return null;
        }
        Class<?> control;
        try {
            control = started(loader);
        } catch (InstallException e) {
            REFUSED.put(loader, e);
            throw e;
        }
        byte[] changed = code == null ? null : (byte[]) ask(control, "rewrite", name, code);
        ask(control, "install", half, true);
        return changed;
    }

    /** Returns the runtime's {@code Control}. */
    static Class<?> started(ClassLoader loader) {
        Class<?> control = STARTED.get(loader);
        try {
            if (control == null) {
                control = Starter.start(loader);
                STARTED.put(loader, control);
                latest = loader;
            }
            if (agentOptions != null) {
                agentOptions.applyOnce(control);
            }
            return control;
        } catch (SecurityException e) {
            throw forbidden(e);
        }
    }

    /** The loader that defines the LWJGL which this one sees, or null. */
    static ClassLoader lwjglLoader(ClassLoader from) {
        Class<?> found = from == null ? null : Starter.visible(from, Installation.ANCHOR);
        found = found != null || from == null ? found : Starter.visible(from, Installation.ANCHOR_3);
        return found == null ? null : found.getClassLoader();
    }

    /** A loader that sees LWJGL, if any does. */
    private static ClassLoader findLwjgl() {
        ClassLoader own = Installer.class.getClassLoader();
        if (lwjglLoader(own) != null) {
            return own;
        }
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return lwjglLoader(context) != null ? context : latest;
    }

    private static Class<?> control(ClassLoader seesLwjgl) {
        try {
            return started(requireLwjgl(seesLwjgl != null ? seesLwjgl : findLwjgl()));
        } catch (InstallException | SecurityException e) {
            throw refusal(e);
        }
    }

    /** Calls a method of the runtime's {@code Installation}. */
    private static Object ask(Class<?> control, String method, Object... arguments) {
        try {
            Object installation = Reflection.call(control, null, "installation");
            return Reflection.call(installation.getClass(), installation, method, arguments);
        } catch (IllegalStateException refused) {
            throw new InstallException(refused.getMessage(), refused.getCause());
        }
    }

    private static String halfOf(Api api) {
        return api.equals(Api.OPENCL) ? Installation.OPENCL : Installation.OPENGL;
    }

    private static ClassLoader requireLwjgl(ClassLoader from) {
        ClassLoader loader = lwjglLoader(from);
        if (loader == null) {
            throw new InstallException("LWJGL cannot be seen from Clarion's class loader. Put LWJGL 2's lwjgl.jar or "
                    + "LWJGL 3's lwjgl-opencl.jar on the class path, or call Clarion.install(api, loader) with a "
                    + "loader that sees it.", null);
        }
        return loader;
    }

    /** Only a security manager throws the subclass, whose name a strict class loader might not let through. */
    private static InstallException forbidden(RuntimeException refusal) {
        return new InstallException(refusal.getClass().getName().endsWith(".AccessControlException")
                ? "the security manager forbids it (" + refusal.getMessage()
                        + "). Grant java.security.AllPermission to the game and to Clarion's jar."
                : "its class loader or a security manager forbids what it needs (" + refusal.getMessage()
                        + "). Start Java with -javaagent:clarion.jar, which works from outside a mod's class loader.",
                refusal);
    }

    private static InstallException refusal(RuntimeException thrown) {
        RuntimeException reason = thrown instanceof SecurityException ? forbidden(thrown) : thrown;
        return new InstallException("Clarion is not installed: " + reason.getMessage(), reason.getCause());
    }
}
