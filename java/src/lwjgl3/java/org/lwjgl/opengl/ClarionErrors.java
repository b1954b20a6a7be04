package org.lwjgl.opengl;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Native;
import org.lwjgl.system.FunctionProvider;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.SharedLibrary;

/** Has each of LWJGL 3's OpenGL contexts report its errors. Rust keeps the game's own handler beside Clarion's. */
final class ClarionErrors {
    private static final Set<GLCapabilities> SEEN =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    static {
        // On the module path this class is in LWJGL's module, which must read the runtime. Only it may ask for that.
        try {
            Object own = Class.class.getMethod("getModule").invoke(GL.class);
            Object unnamed = ClassLoader.class.getMethod("getUnnamedModule").invoke(GL.class.getClassLoader());
            own.getClass().getMethod("addReads", own.getClass()).invoke(own, unnamed);
        } catch (ReflectiveOperationException noModules) {
            // Java 8.
        }
    }

    private ClarionErrors() {
    }

    /** A game may count on the provider being a library, to learn its path. */
    static FunctionProvider around(FunctionProvider stock) {
        if (stock instanceof SharedLibrary) {
            return new Library((SharedLibrary) stock);
        }
        return name -> address(stock, name);
    }

    /** Turns synchronous debug output on, the first time that a context's capabilities are set. */
    static void switchOn(GLCapabilities has) {
        if (!SEEN.add(has)) {
            return;
        }
        if (has.glDebugMessageCallback != 0) {
            GL43C.nglDebugMessageCallback(callback(), userData());
            GL11C.glEnable(GL43C.GL_DEBUG_OUTPUT);
            GL11C.glEnable(GL43C.GL_DEBUG_OUTPUT_SYNCHRONOUS);
        } else if (has.glDebugMessageCallbackARB != 0) {
            ARBDebugOutput.nglDebugMessageCallbackARB(callback(), userData());
            GL11C.glEnable(ARBDebugOutput.GL_DEBUG_OUTPUT_SYNCHRONOUS_ARB);
        } else if (has.glDebugMessageCallbackAMD != 0) {
            AMDDebugOutput.nglDebugMessageCallbackAMD(0, 0);
        } else {
            Errors.tellOfNoDebugOutput();
        }
    }

    static long address(FunctionProvider stock, ByteBuffer name) {
        return Native.glEntryPoint(MemoryUtil.memASCII(MemoryUtil.memAddress(name)), stock.getFunctionAddress(name));
    }

    /** The context may have a handler already. */
    private static long callback() {
        return GL11C.glGetPointer(GL43C.GL_DEBUG_CALLBACK_FUNCTION);
    }

    private static long userData() {
        return GL11C.glGetPointer(GL43C.GL_DEBUG_CALLBACK_USER_PARAM);
    }

    private static final class Library extends SharedLibrary.Delegate {
        Library(SharedLibrary stock) {
            super(stock);
        }

        @Override
        public long getFunctionAddress(ByteBuffer name) {
            return ClarionErrors.address(library, name);
        }
    }
}
