package dev.clarion.boot;

import dev.clarion.Api;
import java.util.Arrays;
import java.util.List;

/** Which of LWJGL's classes one half changes. Class names are as in a class file. */
final class Half {
    static final Half OPENCL = new Half("OpenCL", "org/lwjgl/opencl/",
            Arrays.asList("CL", "CL10", "CL11", "CL12", "APPLESetMemObjectDestructor", "EXTDeviceFission"),
            Arrays.asList("CallbackUtil", "CLObjectRegistry"));
    static final Half OPENGL = new Half("OpenGL", "org/lwjgl/opengl/",
            Arrays.asList("GL43", "ARBDebugOutput", "AMDDebugOutput"),
            Arrays.<String>asList());

    /** Is wrapped only under the agent's option {@code errors}: a game loads it before a mod can install Clarion. */
    static final String GL_CONTEXT = OPENGL.prefix.concat("GLContext");

    final String title;
    final String prefix;
    /** Each has a {@code ...Wrappers} class in the runtime. */
    final List<String> wrapped;
    /**
     * Each has a stand-in there. No game's class can make the JVM load these or the wrapped ones ahead of their use.
     */
    final List<String> replaced;

    private Half(String title, String prefix, List<String> wrapped, List<String> replaced) {
        this.title = title;
        this.prefix = prefix;
        this.wrapped = wrapped;
        this.replaced = replaced;
    }

    static Half of(Api api) {
        return named(api.name());
    }

    static Half named(String name) {
        return name.equalsIgnoreCase(OPENCL.title) ? OPENCL : OPENGL;
    }

    /** The half that changes this class, or null. */
    static Half changing(String name) {
        Half half = name.startsWith(OPENCL.prefix) ? OPENCL : name.startsWith(OPENGL.prefix) ? OPENGL : null;
        if (half == null) {
            return null;
        }
        String simpleName = name.substring(half.prefix.length());
        return half.wrapped.contains(simpleName) || half.replaced.contains(simpleName) ? half : null;
    }

    /** A stock class that is harmless to load. Loading it first lets the loader define the package as the jar asks. */
    String anchor() {
        return prefix.replace('/', '.').concat(title).concat("Exception");
    }
}
