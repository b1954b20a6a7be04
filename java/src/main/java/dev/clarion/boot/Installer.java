package dev.clarion.boot;

import dev.clarion.Api;
import dev.clarion.InstallException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds LWJGL and the one installation under it, which may be another copy's. The lock is LWJGL's class loader: all
 * copies of Clarion can reach it, and a thread that is loading a class may hold it already.
 */
public final class Installer {
    private static final Map<ClassLoader, Object> INSTALLATIONS = new ConcurrentHashMap<>();

    /** The loader that Clarion was last installed in, for callers that can see none. */
    private static volatile ClassLoader latest;

    private Installer() {
    }

    public static void install(Api api, ClassLoader seesLwjgl) {
        try {
            install(Half.of(api), requireLwjgl(seesLwjgl));
        } catch (InstallException e) {
            throw refusal(e);
        }
    }

    public static boolean isInstalled(Api api) {
        String half = Half.of(api).title;
        ClassLoader loader = lwjglLoader(findLwjgl());
        if (loader == null) {
            return false;
        }
        synchronized (loader) {
            if (Agent.isRunning()) {
                // It would install on first use; the answer is whether that works.
                tryToInstall(Half.of(api), loader);
            }
            Object installation = existing(loader);
            return installation != null
                    && (Boolean) Reflection.call(installation.getClass(), installation, "isInstalled", half);
        }
    }

    /** Starts the runtime for an API class of this loader, and installs what can still be installed. */
    public static void prepare(ClassLoader apiLoader, int revision) {
        Class<?> control = control(apiLoader);
        if (!Reflection.call(control, null, "revision").equals(revision)) {
            throw refusal(
                    new InstallException("a version that this one cannot work with came first. Keep only one.", null));
        }
        tryToInstall(Half.OPENCL, control.getClassLoader());
        tryToInstall(Half.OPENGL, control.getClassLoader());
    }

    /** Calls a method of the runtime's {@code Control}. */
    public static Object control(String method, Object... arguments) {
        return Reflection.call(control(findLwjgl()), null, method, arguments);
    }

    /** A loader that sees LWJGL, if any does. */
    public static ClassLoader findLwjgl() {
        ClassLoader own = Installer.class.getClassLoader();
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return lwjglLoader(own) != null ? own : lwjglLoader(context) != null ? context : latest;
    }

    static void install(Half half, ClassLoader loader) {
        synchronized (loader) {
            Object installation = started(loader);
            if (installation instanceof Installation) {
                ((Installation) installation).install(half.title, Agent.isRunning());
                return;
            }
            try {
                Reflection.call(installation.getClass(), installation, "install", half.title, Agent.isRunning());
            } catch (IllegalStateException foreign) {
                throw new InstallException(foreign.getMessage(), foreign);
            }
        }
    }

    static byte[] rewrite(ClassLoader loader, String name, byte[] stock) {
        synchronized (loader) {
            Object installation = started(loader);
            return installation instanceof Installation ? ((Installation) installation).rewrite(name, stock)
                    : (byte[]) Reflection.call(installation.getClass(), installation, "rewrite", name, stock);
        }
    }

    static Object started(ClassLoader loader) {
        synchronized (loader) {
            Object installation = existing(loader);
            if (installation == null) {
                installation = new Installation(loader);
            }
            if (INSTALLATIONS.put(loader, installation) == null) {
                latest = loader;
                Agent.applyOptions(visible(loader, Installation.CONTROL));
            }
            return installation;
        }
    }

    /** The loader that defines the LWJGL which this one sees, or null. */
    static ClassLoader lwjglLoader(ClassLoader from) {
        Class<?> found = from == null ? null : visible(from, Half.OPENGL.anchor());
        return found == null ? null : found.getClassLoader();
    }

    /** Unlike {@code Class.forName}, this leaves no record that would stop the loader from defining the name itself. */
    static Class<?> visible(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static Object existing(ClassLoader loader) {
        Object known = INSTALLATIONS.get(loader);
        Class<?> control = known != null ? null : visible(loader, Installation.CONTROL);
        return control != null && control.getClassLoader() == loader
                ? Reflection.call(control, null, "installation") : known;
    }

    private static Class<?> control(ClassLoader seesLwjgl) {
        try {
            ClassLoader loader = requireLwjgl(seesLwjgl);
            started(loader);
            return visible(loader, Installation.CONTROL);
        } catch (InstallException e) {
            throw refusal(e);
        }
    }

    private static void tryToInstall(Half half, ClassLoader loader) {
        try {
            install(half, loader);
        } catch (InstallException ignored) {
            // Whatever needs this half installs again, and then throws.
        }
    }

    private static ClassLoader requireLwjgl(ClassLoader from) {
        ClassLoader loader = lwjglLoader(from);
        if (loader == null) {
            throw new InstallException("LWJGL 2 cannot be seen from Clarion's class loader. Put lwjgl.jar on the class "
                    + "path, or call Clarion.install(api, loader) with a loader that sees it.", null);
        }
        return loader;
    }

    private static InstallException refusal(InstallException reason) {
        return new InstallException("Clarion is not installed: " + reason.getMessage(), reason.getCause());
    }
}
