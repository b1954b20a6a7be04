package org.lwjgl.clarion;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The runtime's classes for LWJGL's own packages: wrappers and stand-ins for stock classes, and their helpers. */
final class ClassEditor {
    private static final String WRAPPERS = "Wrappers";

    /** By name. Each is taken out when it is defined. */
    private final Map<String, byte[]> classes = new ConcurrentHashMap<>();

    /** Takes those in one folder of the runtime. */
    ClassEditor(Map<String, byte[]> runtime, String folder) {
        for (String name : runtime.keySet()) {
            if (name.startsWith(folder.concat("org/"))) {
                classes.put(name.substring(folder.length()), runtime.get(name));
            }
        }
    }

    static IllegalStateException mismatch(String half, Throwable cause) {
        return new IllegalStateException("this LWJGL does not match for " + half + ": "
                + (cause instanceof IllegalStateException ? cause.getMessage() : cause)
                + ". Clarion knows LWJGL 2.8.5 to 2.9.5, and 3.2.3 to 3.4.", cause);
    }

    /** What to define in place of a stock class. This only checks and computes. */
    byte[] change(String name, byte[] stock) {
        byte[] wrappers = classes.get(name.concat(WRAPPERS));
        byte[] inJar = asInJar(name, stock);
        if (wrappers != null) {
            return Native.forwardToWrappers(stock, inJar, wrappers);
        }
        Native.checkStandIn(stock, inJar, classes.get(name));
        return classes.get(name);
    }

    void defineWrappers(String name, byte[] stock) {
        byte[] wrappers = classes.remove(name.concat(WRAPPERS));
        if (wrappers != null) {
            Native.define(Lwjgl.LOADER, Native.callStockBodies(stock, wrappers));
        }
    }

    /** Those of one package that are not defined yet. Defining takes the loader's monitor anyway, if it takes any. */
    void defineHelpers(String anchor, String prefix) {
        // A stock class comes first, so that the loader defines the package as the jar asks.
        try {
            Lwjgl.LOADER.loadClass(anchor);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e.getMessage() + " is missing", e);
        }
        synchronized (Lwjgl.LOADER) {
            for (String name : new ArrayList<>(classes.keySet())) {
                if (name.startsWith(prefix.concat("Clarion"))) {
                    Native.define(Lwjgl.LOADER, classes.remove(name));
                }
            }
        }
    }

    /** The class before any mod had changed it, if the loader shows that. */
    private static byte[] asInJar(String name, byte[] otherwise) {
        try (InputStream in = Lwjgl.LOADER.getResourceAsStream(name.concat(".class"))) {
            if (in == null) {
                return otherwise;
            }
            ByteArrayOutputStream all = new ByteArrayOutputStream(otherwise.length);
            byte[] chunk = new byte[16384];
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                all.write(chunk, 0, count);
            }
            return all.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
