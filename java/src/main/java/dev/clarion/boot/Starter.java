package dev.clarion.boot;

import dev.clarion.Clarion;
import dev.clarion.InstallException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Puts the runtime into LWJGL's class loader, which by itself changes nothing in LWJGL. */
final class Starter {
    private static final String SHARED = "org/lwjgl/clarion/";
    /** Is defined last, so whoever finds it finds a runtime that works. */
    private static final String CONTROL = SHARED + "Control";
    /** The classes of the API that name LWJGL's types or the runtime's, superclasses first. */
    private static final String BOUND_TO_LWJGL = "Halves OpenCLFailure BuildFailure HandleFailure Queues Timeline "
            + "EventTimes Mailbox Completions Completions$Adder Futures Handles";
    /** A start that broke off has left classes behind, and so cannot be tried again. */
    private static final Map<ClassLoader, InstallException> BROKEN = new ConcurrentHashMap<>();

    /** The copies of the library before this one are known to be taken. */
    private static volatile int firstFreeCopy;

    private Starter() {
    }

    /** Returns the runtime's {@code Control}. Any number of threads and copies of Clarion may race here. */
    static Class<?> start(ClassLoader loader) {
        if (BROKEN.containsKey(loader)) {
            throw BROKEN.get(loader);
        }
        try {
            if (existing(loader) == null) {
                define(loader, Resources.runtime());
            }
            lendApi(loader);
            return existing(loader);
        } catch (IOException e) {
            throw new InstallException("its jar is not whole (" + e.getMessage() + "). Keep META-INF/clarion.", e);
        }
    }

    /** The runtime's {@code Control} in this loader, or null. */
    static Class<?> existing(ClassLoader loader) {
        Class<?> control = visible(loader, CONTROL.replace('/', '.'));
        return control != null && control.getClassLoader() == loader ? control : null;
    }

    /** Unlike {@code Class.forName}, this leaves no record that would stop the loader from defining the name itself. */
    static Class<?> visible(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static void define(ClassLoader loader, Map<String, byte[]> runtime) {
        List<byte[]> shared = new ArrayList<>();
        byte[] control = runtime.remove(CONTROL);
        for (String name : new ArrayList<>(runtime.keySet())) {
            if (name.startsWith(SHARED)) {
                shared.add(runtime.remove(name));
            }
        }
        for (int copy = firstFreeCopy;; firstFreeCopy = ++copy) {
            try {
                if (NativeLibrary.load(copy) && Bootstrap.start(loader, shared.toArray(), control, runtime)) {
                    return;
                }
            } catch (InstallException | SecurityException e) {
                throw e;
            } catch (RuntimeException | LinkageError e) {
                BROKEN.put(loader, new InstallException("its runtime did not start (" + e + ").", e));
                throw BROKEN.get(loader);
            }
        }
    }

    /**
     * Below a launcher's loader, the game would get the API from above, where LWJGL cannot be seen. So LWJGL's loader
     * gets those classes of its own.
     */
    private static void lendApi(ClassLoader loader) throws IOException {
        ClassLoader own = Clarion.class.getClassLoader();
        String api = Clarion.class.getName();
        if (own == loader || Installer.lwjglLoader(own) == loader || visible(loader, api) != Clarion.class) {
            return;
        }
        String prefix = api.substring(0, api.lastIndexOf('.') + 1).replace('.', '/');
        for (String name : BOUND_TO_LWJGL.split(" ")) {
            Reflection.call(existing(loader), null, "lend", (Object) Resources.classFile(own, prefix + name));
        }
    }
}
