package org.lwjgl.clarion;

import java.util.Map;

/**
 * Clarion under one LWJGL. Every copy of Clarion calls the public methods, through reflection. A refusal is an
 * {@code IllegalStateException} whose message has the cause and the remedy.
 */
public final class Installation {
    public static final String OPENCL = "OpenCL";
    public static final String OPENGL = "OpenGL";
    /** A stock class that is harmless to load. */
    public static final String ANCHOR = "org.lwjgl.opengl.OpenGLException";
    /** The classes that OpenCL's half changes. No game's class can make the JVM load one ahead of its use. */
    public static final String OPENCL_CLASSES =
            "CL CL10 CL11 CL12 APPLESetMemObjectDestructor EXTDeviceFission CallbackUtil CLObjectRegistry";
    /** A game needs one of these to set a debug handler. */
    public static final String OPENGL_CALLBACKS = "KHRDebugCallback ARBDebugOutputCallback AMDDebugOutputCallback";
    /** Is wrapped only under the agent's option {@code errors}: a game loads it before a mod can install Clarion. */
    public static final String GL_CONTEXT = "org/lwjgl/opengl/GLContext";

    static final ClassLoader LOADER = Installation.class.getClassLoader();
    /** Set before {@link Control} is defined. */
    static Installation current;

    private final ClassEditor editor;
    private final ClassChange openCl;
    private volatile boolean hasOpenGl;

    /** {@code classes} are the rest of the runtime, by their names. */
    private Installation(Map<String, byte[]> classes) {
        editor = new ClassEditor(classes);
        openCl = new ClassChange(editor, "org/lwjgl/opencl/", OPENCL_CLASSES.split(" "));
    }

    @SuppressWarnings("unchecked")
    static void start(Object classes) {
        current = new Installation((Map<String, byte[]>) classes);
    }

    /** Called from Rust while {@link ClassChange} listens. */
    static byte[] loading(String name, byte[] code) {
        return current.openCl.offer(name, code);
    }

    public boolean isInstalled(String half) {
        return half.equals(OPENCL) ? openCl.isMade() : hasOpenGl;
    }

    /** Whether the half has not been refused so far. */
    public boolean isStillToCome(String half) {
        return !(half.equals(OPENCL) && openCl.isRefused());
    }

    public void install(String half, boolean byAgent) {
        if (half.equals(OPENCL)) {
            openCl.make();
        } else if (!hasOpenGl) {
            installOpenGl();
        }
        if (!byAgent) {
            FirstUse.note();
        }
    }

    /** What the agent is to define in place of a class that is being loaded, or null to leave it. */
    public byte[] rewrite(String name, byte[] code) {
        if (!name.equals(GL_CONTEXT)) {
            return openCl.offer(name, code);
        }
        installOpenGl();
        byte[] changed = editor.change(name, code);
        editor.defineWrappers(name, code);
        return changed;
    }

    /** Changes no class, and so is never too late. */
    private void installOpenGl() {
        try {
            Class<?>[] owners = {load("GL43"), load("ARBDebugOutput"), load("AMDDebugOutput"), load("CallbackUtil")};
            editor.defineHelpers("org/lwjgl/opengl/");
            Native.bindOpenGl(owners[0], owners[1], owners[2], owners[3]);
            hasOpenGl = true;
        } catch (ClassNotFoundException | IllegalStateException | LinkageError e) {
            throw ClassEditor.mismatch(OPENGL, e);
        }
    }

    private static Class<?> load(String simpleName) throws ClassNotFoundException {
        return LOADER.loadClass("org.lwjgl.opengl.".concat(simpleName));
    }
}
