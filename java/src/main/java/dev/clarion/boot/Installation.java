package dev.clarion.boot;

import dev.clarion.Clarion;
import dev.clarion.InstallException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Clarion under one LWJGL. Callers hold the lock of LWJGL's class loader. The public methods take only JDK types,
 * because a second copy of Clarion calls them on the first one's installation.
 */
public final class Installation {
    static final String CONTROL = "org.lwjgl.clarion.Control";

    private static final String SHARED = "org/lwjgl/clarion/";
    /** The one class of the runtime that another extends, and so must be defined first. */
    private static final String SUPERCLASS = SHARED + "Wait";
    /** The classes of the API that name LWJGL's types, superclasses first. */
    private static final String[] BOUND_TO_LWJGL =
            {"Halves", "OpenCLFailure", "BuildFailure", "Queues", "Timeline", "EventTimes", "Mailbox", "Futures"};

    private final ClassLoader loader;
    private final Map<String, byte[]> runtime;
    /** The installed halves, and whether each leaves it to the agent to change classes as they load. */
    private final Map<Half, Boolean> installed = new HashMap<>();

    /** Defines and starts the runtime, which by itself changes nothing in LWJGL. */
    Installation(ClassLoader loader) {
        this.loader = loader;
        try {
            runtime = Resources.runtime();
            synchronized (NativeLibrary.LOADING) {
                NativeLibrary.load();
                Map<String, Class<?>> shared = new HashMap<>();
                shared.put(SUPERCLASS, ClassSurgery.define(loader, runtime.get(SUPERCLASS)));
                for (String name : runtime.keySet()) {
                    if (name.startsWith(SHARED) && !name.equals(SUPERCLASS)) {
                        shared.put(name, ClassSurgery.define(loader, runtime.get(name)));
                    }
                }
                ClassSurgery.start(shared.get(SHARED + "Native"), shared.get(SHARED + "Dispatch"), this);
            }
            lendApi();
        } catch (InstallException e) {
            throw e;
        } catch (IOException | RuntimeException | LinkageError e) {
            throw new InstallException("its runtime did not start (" + e + "). Check that the jar is whole, with "
                    + "META-INF/clarion, and that Java allows native access (--enable-native-access=ALL-UNNAMED).", e);
        }
    }

    public boolean isInstalled(String half) {
        return installed.containsKey(Half.named(half));
    }

    /** Everything that can fail comes before the first change to LWJGL. */
    public void install(String halfName, boolean byAgent) {
        Half half = Half.named(halfName);
        if (installed.containsKey(half)) {
            return;
        }
        try {
            Class.forName(half.anchor(), false, loader);
            Map<String, byte[]> helpers = new HashMap<>();
            Map<String, byte[]> changed = prepare(half, helpers);
            requireUnloaded(half, changed.keySet());
            if (half == Half.OPENGL) {
                ClassSurgery.bindOpenGl(Class.forName("org.lwjgl.opengl.CallbackUtil", false, loader));
            }
            defineAll(helpers);
            if (!byAgent) {
                defineAll(changed);
            }
            installed.put(half, byAgent);
        } catch (InstallException e) {
            throw e;
        } catch (IOException | ClassNotFoundException | IllegalStateException | LinkageError e) {
            throw new InstallException("this LWJGL does not match for " + half.title + ": " + e.getMessage()
                    + ". Use LWJGL 2.9.1 to 2.9.4.", e);
        }
    }

    /** What the agent is to define in place of a class that its half changes, or null to leave it. */
    public byte[] rewrite(String name, byte[] stock) {
        if (name.equals(Half.GL_CONTEXT)) {
            ClassSurgery.define(loader, ClassSurgery.callStockBodies(stock, runtime.get(name + "Wrappers")));
            return change(name, stock);
        }
        return Boolean.TRUE.equals(installed.get(Half.changing(name))) ? change(name, stock) : null;
    }

    private byte[] change(String name, byte[] stock) {
        byte[] wrappers = runtime.get(name + "Wrappers");
        if (wrappers != null) {
            return ClassSurgery.forwardToWrappers(stock, wrappers);
        }
        ClassSurgery.checkStandIn(stock, runtime.get(name));
        return runtime.get(name);
    }

    /** Returns the half's changed stock classes, and adds Clarion's own classes of its package to {@code helpers}. */
    private Map<String, byte[]> prepare(Half half, Map<String, byte[]> helpers) throws IOException {
        Map<String, byte[]> changed = new LinkedHashMap<>();
        for (String name : runtime.keySet()) {
            if (!name.startsWith(half.prefix) || name.startsWith(Half.GL_CONTEXT)) {
                continue;
            }
            String stockName = name.endsWith("Wrappers") ? name.substring(0, name.lastIndexOf('W')) : name;
            if (Half.changing(stockName) == null) {
                helpers.put(name, runtime.get(name));
                continue;
            }
            byte[] stock = Resources.classFile(loader, stockName);
            changed.put(stockName, change(stockName, stock));
            if (!stockName.equals(name)) {
                helpers.put(name, ClassSurgery.callStockBodies(stock, runtime.get(name)));
            }
        }
        return changed;
    }

    private void requireUnloaded(Half half, Set<String> names) {
        for (String name : names) {
            if (ClassSurgery.isLoaded(loader, name.replace('/', '.'))) {
                throw new InstallException("it is too late for " + half.title + ", since " + name.replace('/', '.')
                        + " is in use. Call Clarion.install() before that, or start Java with -javaagent:clarion.jar.",
                                null);
            }
        }
    }

    private void defineAll(Map<String, byte[]> classes) {
        for (byte[] code : classes.values()) {
            ClassSurgery.define(loader, code);
        }
    }

    /**
     * Below a launcher's loader, the game would get the API from above, where LWJGL cannot be seen. So LWJGL's loader
     * gets those classes of its own.
     */
    private void lendApi() throws IOException {
        ClassLoader own = Clarion.class.getClassLoader();
        if (Installer.lwjglLoader(own) == loader
                || Installer.visible(loader, Clarion.class.getName()) != Clarion.class) {
            return;
        }
        String prefix = Clarion.class.getName().substring(0, Clarion.class.getName().lastIndexOf('.') + 1);
        for (String name : BOUND_TO_LWJGL) {
            if (!ClassSurgery.isLoaded(loader, prefix + name)) {
                ClassSurgery.define(loader, Resources.classFile(own, (prefix + name).replace('.', '/')));
            }
        }
    }
}
