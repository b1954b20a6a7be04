package org.lwjgl.opencl;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.lwjgl.LWJGLException;
import org.lwjgl.LWJGLUtil;
import org.lwjgl.clarion.Native;

/**
 * Takes the place of the methods of {@link CL} that have the same signatures, as every {@code ...Wrappers} class does
 * for its namesake. A call from here to one of those methods runs LWJGL's own body.
 */
final class CLWrappers {
    private CLWrappers() {
    }

    static void create() throws LWJGLException {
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
