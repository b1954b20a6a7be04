package org.lwjgl.opencl;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.lwjgl.LWJGLException;
import org.lwjgl.LWJGLUtil;
import org.lwjgl.clarion.Classes;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.FirstUse;
import org.lwjgl.clarion.HostMemory;
import org.lwjgl.clarion.Native;

/**
 * Takes the place of the methods of {@link CL} that have the same signatures, as every {@code ...Wrappers} class does
 * for its namesake. A call from here to one of those methods runs LWJGL's own body. The methods
 * {@code prefix$before} and {@code prefix$after} surround every method that has their prefix and their shape.
 */
final class CLWrappers {
    /** Whether Clarion has the functions that it calls itself, some of which LWJGL does not know. */
    private static volatile boolean hasLookedUp;

    private CLWrappers() {
    }

    static void create() throws LWJGLException {
        if (CL.isCreated()) {
            return;
        }
        FirstUse.note();
        Native.enterDriver();
        try {
            CL.create();
        } catch (LWJGLException notFound) {
            if (LWJGLUtil.getPlatform() != LWJGLUtil.PLATFORM_LINUX) {
                throw notFound;
            }
            loadVersionedLibrary(notFound);
        } finally {
            Native.leaveDriver();
        }
        Classes.initialize(HostMemory.class, ClarionCall.class, ClarionLives.class, Errors.class);
        // These classes may be loaded before Clarion is installed, but cannot have been used.
        Native.setHelper(CLMem.class, "Lorg/lwjgl/opencl/CLMem$CLMemUtil;", new ClarionMemInfo());
        if (LWJGLUtil.DEBUG) {
            Native.setHelper(CLEvent.class, "Lorg/lwjgl/opencl/CLEvent$CLEventUtil;", new ClarionEventInfo());
        }
    }

    /** LWJGL keeps each answer for good, so from here on its calls go through Clarion's entry points. */
    static long getFunctionAddress(String name) {
        if (!hasLookedUp && CL.isCreated()) {
            for (String needed : Native.functionNames().split(" ")) {
                Native.entryPoint(needed, CL.getFunctionAddress(needed), true);
            }
            hasLookedUp = true;
        }
        return Native.entryPoint(name, CL.getFunctionAddress(name), true);
    }

    /** LWJGL looks only for {@code libOpenCL.so}, which comes with development packages that players lack. */
    private static void loadVersionedLibrary(LWJGLException notFound) throws LWJGLException {
        try {
            Method load = CL.class.getDeclaredMethod("nCreate", String.class);
            Field created = CL.class.getDeclaredField("created");
            load.setAccessible(true);
            created.setAccessible(true);
            load.invoke(null, "libOpenCL.so.1");
            created.setBoolean(null, true);
        } catch (ReflectiveOperationException e) {
            notFound.addSuppressed(e);
            throw notFound;
        }
    }
}
