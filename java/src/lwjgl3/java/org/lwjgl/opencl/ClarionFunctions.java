package org.lwjgl.opencl;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.lwjgl.clarion.FirstUse;
import org.lwjgl.clarion.Installation;
import org.lwjgl.clarion.Native;
import org.lwjgl.system.FunctionProviderLocal;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.NativeResource;
import org.lwjgl.system.SharedLibrary;

/** Gives LWJGL 3 Clarion's entry points in place of the driver's functions. */
public final class ClarionFunctions implements FunctionProviderLocal, NativeResource {
    private final FunctionProviderLocal stock;
    private boolean hasLookedUp;

    static {
        readRuntime();
    }

    private ClarionFunctions(FunctionProviderLocal stock) {
        this.stock = stock;
    }

    /** For an LWJGL that has loaded OpenCL already. */
    public static synchronized void takeOver() throws ReflectiveOperationException {
        if (Installation.isOpenCl3Loaded) {
            return;
        }
        beforeLoading();
        try {
            // Asking would run the initializer, which loads OpenCL ahead of the game's settings.
            FunctionProviderLocal stock = Native.isInitialized(CL.class) ? CL.getFunctionProvider() : null;
            if (stock == null) {
                throw new IllegalStateException("it has no provider of functions");
            }
            // Unlike a second CL.create(), this leaves no moment in which another thread finds neither.
            FunctionProviderLocal own = around(stock);
            set("icd", new CLCapabilities(own, Collections.<String>emptySet()));
            set("functionProvider", own);
        } finally {
            afterLoading();
        }
        Native.catchUpWithDriver();
    }

    /** LWJGL starts the drivers while it loads the library, and they may take signals. */
    static void beforeLoading() {
        Native.enterDriver();
    }

    static void afterLoading() {
        Native.leaveDriver();
    }

    /** A game may count on the provider being a library, to learn its path. */
    static FunctionProviderLocal around(FunctionProviderLocal stock) {
        ClarionFunctions own = new ClarionFunctions(stock);
        return stock instanceof SharedLibrary ? new ClarionLibrary((SharedLibrary) stock, own) : own;
    }

    @Override
    public synchronized long getFunctionAddress(ByteBuffer name) {
        if (!hasLookedUp) {
            Native.useRawHandles();
            for (String needed : Native.functionNames().split(" ")) {
                Native.entryPoint(needed, stock.getFunctionAddress(needed), stock instanceof SharedLibrary);
            }
            hasLookedUp = true;
            Installation.isOpenCl3Loaded = true;
            FirstUse.note();
        }
        return Native.entryPoint(text(name), stock.getFunctionAddress(name), stock instanceof SharedLibrary);
    }

    @Override
    public long getFunctionAddress(long platform, ByteBuffer name) {
        // The library's own address comes first, if it has one.
        getFunctionAddress(name);
        return Native.entryPoint(text(name), stock.getFunctionAddress(platform, name), false);
    }

    /** The library stays loaded, since Clarion's threads may still have events to release. */
    @Override
    public void free() {
        Installation.isOpenCl3Loaded = false;
    }

    private static String text(ByteBuffer name) {
        return MemoryUtil.memASCII(MemoryUtil.memAddress(name));
    }

    private static void set(String name, Object value) throws ReflectiveOperationException {
        Field field = CL.class.getDeclaredField(name);
        field.setAccessible(true);
        field.set(null, value);
    }

    /** On the module path this class is in LWJGL's module, and the runtime is in none. */
    private static void readRuntime() {
        try {
            Object own = Class.class.getMethod("getModule").invoke(ClarionFunctions.class);
            ClassLoader loader = ClarionFunctions.class.getClassLoader();
            Object unnamed = ClassLoader.class.getMethod("getUnnamedModule").invoke(loader);
            own.getClass().getMethod("addReads", own.getClass()).invoke(own, unnamed);
        } catch (ReflectiveOperationException noModules) {
            // Java 8.
        }
    }
}
