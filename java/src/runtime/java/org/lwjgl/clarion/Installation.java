package org.lwjgl.clarion;

import java.util.Map;

/**
 * Clarion under one LWJGL. Every copy of Clarion calls the public methods, through reflection. A refusal is an
 * {@code IllegalStateException} whose message has the cause and the remedy.
 */
public final class Installation {
    public static final String OPENCL = Lwjgl.OPENCL;
    public static final String OPENGL = Lwjgl.OPENGL;
    public static final String ANCHOR = Lwjgl.ANCHOR;
    public static final String ANCHOR_3 = Lwjgl.ANCHOR_3;
    /** The classes that OpenCL's half changes in LWJGL 2. None is loaded ahead of its use. */
    public static final String OPENCL_CLASSES =
            "CL CL10 CL11 CL12 APPLESetMemObjectDestructor EXTDeviceFission CallbackUtil CLObjectRegistry";
    /** A game needs one of these to set a debug handler. */
    public static final String OPENGL_CALLBACKS = "KHRDebugCallback ARBDebugOutputCallback AMDDebugOutputCallback";
    /** Is wrapped only under the agent's option {@code errors}: a game loads it before a mod can install Clarion. */
    public static final String GL_CONTEXT = "org/lwjgl/opengl/GLContext";
    /** Its like in LWJGL 3. */
    public static final String GL_3 = "org/lwjgl/opengl/GL";

    /** Set before {@link Control} is defined. */
    static Installation current;

    private static final String OPENCL_PACKAGE = "org/lwjgl/opencl/";
    private static final String OPENCL_ANCHOR = "org.lwjgl.opencl.OpenCLException";
    /** The folder of the runtime that has the classes for LWJGL 3. */
    private static final String FOR_3 = "lwjgl3/";

    /** Rises and falls with LWJGL 3's {@code CL.create} and {@code CL.destroy}, if they pass through Clarion. */
    public static volatile boolean isOpenCl3Loaded;

    private final ClassEditor editor;
    private final ClassChange openCl;
    /** LWJGL 3 was in use before Clarion came, and has been given other functions. */
    private volatile boolean hasTakenOver;
    private volatile boolean hasOpenGl;

    /** {@code classes} are the rest of the runtime, by their names. */
    private Installation(Map<String, byte[]> classes) {
        Lwjgl.anchor = findAnchor();
        editor = new ClassEditor(classes, isLwjgl3() ? FOR_3 : "");
        openCl = isLwjgl3() ? new ClassChange(editor, ANCHOR_3, OPENCL_PACKAGE, "CL")
                : new ClassChange(editor, OPENCL_ANCHOR, OPENCL_PACKAGE, OPENCL_CLASSES.split(" "));
    }

    @SuppressWarnings("unchecked")
    static void start(Object classes) {
        current = new Installation((Map<String, byte[]>) classes);
    }

    /** Called from Rust while {@link ClassChange} listens. */
    static byte[] loading(String name, byte[] code) {
        return current.openCl.offer(name, code);
    }

    private boolean isLwjgl3() {
        return !Lwjgl.anchor.equals(ANCHOR);
    }

    public boolean isInstalled(String half) {
        return half.equals(OPENCL) ? openCl.isMade() || hasTakenOver && isOpenCl3Loaded : hasOpenGl;
    }

    /** Whether the half has not been refused so far. */
    public boolean isStillToCome(String half) {
        return half.equals(OPENCL) ? !openCl.isRefused() : !isLwjgl3();
    }

    public void install(String half, boolean byAgent) {
        if (half.equals(OPENCL)) {
            installOpenCl();
        } else if (!hasOpenGl && !(byAgent && isLwjgl3())) {
            installOpenGl();
        }
        if (!byAgent) {
            FirstUse.note();
        }
    }

    /** What the agent is to define in place of a class that is being loaded, or null to leave it. */
    public byte[] rewrite(String name, byte[] code) {
        if (!name.equals(isLwjgl3() ? GL_3 : GL_CONTEXT)) {
            return openCl.offer(name, code);
        }
        byte[] changed = editor.change(name, code);
        if (isLwjgl3()) {
            editor.defineHelpers(Lwjgl.ANCHOR_GL_3, "org/lwjgl/opengl/");
        } else {
            installOpenGl();
        }
        editor.defineWrappers(name, code);
        return changed;
    }

    /** Throws unless a raw handle can be passed to the driver. */
    void requireOpenCl3() {
        if (!isOpenCl3Loaded && hasTakenOver) {
            takeOver();
        }
        if (!isOpenCl3Loaded) {
            throw new IllegalStateException(isLwjgl3() ? "OpenCL is not loaded, so no handle is valid. Use it first."
                    : "Raw handles are for LWJGL 3. On LWJGL 2, use the methods that take a CLEvent or its like.");
        }
    }

    private void installOpenCl() {
        try {
            openCl.make();
        } catch (IllegalStateException refusal) {
            if (!isLwjgl3()) {
                throw refusal;
            }
            takeOver();
        }
    }

    /** Exchanges the provider of LWJGL 3's functions, which needs no changed class. */
    private void takeOver() {
        try {
            editor.defineHelpers(ANCHOR_3, OPENCL_PACKAGE);
            Lwjgl.LOADER.loadClass("org.lwjgl.opencl.ClarionFunctions").getMethod("takeOver").invoke(null);
            hasTakenOver = true;
        } catch (ReflectiveOperationException | LinkageError e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IllegalStateException("LWJGL 3 has not loaded OpenCL (" + cause + "). Install Clarion before "
                    + "the first use of its class CL, or after CL.create().", cause);
        }
    }

    /** Changes no class, and so is never too late. */
    private void installOpenGl() {
        if (isLwjgl3()) {
            throw new IllegalStateException("on LWJGL 3 it serves only OpenCL.");
        }
        try {
            Class<?>[] owners = {load("GL43"), load("ARBDebugOutput"), load("AMDDebugOutput"), load("CallbackUtil")};
            editor.defineHelpers(ANCHOR, "org/lwjgl/opengl/");
            Native.bindOpenGl(owners[0], owners[1], owners[2], owners[3]);
            hasOpenGl = true;
        } catch (ClassNotFoundException | IllegalStateException | LinkageError e) {
            throw ClassEditor.mismatch(OPENGL, e);
        }
    }

    private static String findAnchor() {
        if (defines(OPENCL_ANCHOR)) {
            return ANCHOR;
        }
        return defines(ANCHOR_3) ? ANCHOR_3 : defines(Lwjgl.ANCHOR_GL_3) ? Lwjgl.ANCHOR_GL_3 : ANCHOR;
    }

    private static boolean defines(String name) {
        try {
            return Lwjgl.LOADER.loadClass(name).getClassLoader() == Lwjgl.LOADER;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private static Class<?> load(String simpleName) throws ClassNotFoundException {
        return Lwjgl.LOADER.loadClass("org.lwjgl.opengl.".concat(simpleName));
    }
}
