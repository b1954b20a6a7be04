package dev.clarion.boot;

import dev.clarion.Clarion;
import dev.clarion.InstallException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import org.lwjgl.clarion.Installation;

/**
 * The agent at work. It does nothing until LWJGL loads a class that matters to Clarion, in whichever class loader, and
 * it never stops a game from running.
 */
final class Transformer implements ClassFileTransformer {
    private final String apiPrefix = Clarion.class.getName().substring(0, Clarion.class.getName().lastIndexOf('.') + 1)
            .replace('.', '/');

    private Transformer() {
    }

    static void start(String text, Instrumentation instrumentation, boolean isLate) {
        boolean isFirst = Installer.agentOptions == null;
        if (isFirst || text != null) {
            Installer.agentOptions = new Options(text, instrumentation);
        }
        if (isFirst) {
            // Run once now: the transformer must not need a class of its own while the JVM loads that very class.
            halfOf("");
            instrumentation.addTransformer(new Transformer());
        }
        if (isLate) {
            for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
                catchUpWith(loaded);
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        if (name == null || redefined != null) {
            return null;
        }
        String half = halfOf(name);
        if (half != null) {
            return serve(half, loader, name, code);
        }
        if (loader != null && loader != Transformer.class.getClassLoader()) {
            startIfApiIsUsed(loader, code);
        }
        return null;
    }

    private static void catchUpWith(Class<?> loaded) {
        String name = loaded.getName().replace('.', '/');
        String half = halfOf(name);
        if (half != null && isForErrors(name)) {
            Notices.say("it is too late to report OpenGL's errors, since the game has a context. Use -javaagent.");
        } else if (half != null) {
            serve(half, loaded.getClassLoader(), name, null);
        }
    }

    /** The half that the loading of this class calls for, or null. */
    private static String halfOf(String name) {
        boolean reportsErrors = Installer.agentOptions.reportsErrors();
        if (!name.startsWith("org/lwjgl/open")) {
            return null;
        } else if (isIn(Installation.OPENCL_CLASSES, "org/lwjgl/opencl/", name)) {
            return Installation.OPENCL;
        }
        return isIn(Installation.OPENGL_CALLBACKS, "org/lwjgl/opengl/", name)
                || reportsErrors && isForErrors(name) ? Installation.OPENGL : null;
    }

    private static boolean isForErrors(String name) {
        return name.equals(Installation.GL_CONTEXT) || name.equals(Installation.GL_3);
    }

    private static boolean isIn(String simpleNames, String prefix, String name) {
        return name.startsWith(prefix)
                && (" " + simpleNames + " ").contains(" " + name.substring(prefix.length()) + " ");
    }

    /** {@code code} is null for a class that is loaded already. */
    private static byte[] serve(String half, ClassLoader loader, String name, byte[] code) {
        try {
            if (loader == null) {
                throw new InstallException("LWJGL is on the boot class path. Move it to the class path.", null);
            }
            return Installer.serveAgent(half, loader, name, code);
        } catch (RuntimeException | LinkageError e) {
            Notices.say("not installed, so the game runs on stock LWJGL: "
                    + (e instanceof InstallException ? e.getMessage() : e));
            return null;
        }
    }

    /** A launcher's game may make a mailbox before it touches LWJGL, and the API must be in its loader by then. */
    private void startIfApiIsUsed(ClassLoader loader, byte[] code) {
        if (new String(code, StandardCharsets.ISO_8859_1).contains(apiPrefix)) {
            ClassLoader lwjgl = Installer.lwjglLoader(loader);
            try {
                if (lwjgl != null) {
                    Installer.started(lwjgl);
                }
            } catch (InstallException ignored) {
                // Reported when a half is needed.
            }
        }
    }
}
