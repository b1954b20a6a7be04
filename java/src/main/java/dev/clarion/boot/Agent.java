package dev.clarion.boot;

import dev.clarion.Clarion;
import dev.clarion.InstallException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/**
 * {@code -javaagent:clarion.jar}. It does nothing until LWJGL loads a class that Clarion changes, in whichever class
 * loader, and it never stops a game from running.
 */
public final class Agent implements ClassFileTransformer {
    private static final AtomicReference<Options> OPTIONS = new AtomicReference<>();
    /** Messages that were printed, and pairs of a loader and a half that were refused. */
    private static final Set<Object> SETTLED = Collections.synchronizedSet(new HashSet<>());

    private static volatile boolean running;
    private static volatile boolean reportsErrors;
    /** Whether LWJGL may yet turn up in a loader below, which then needs the API before the game asks for it. */
    private static volatile boolean awaitsLauncher;

    private final String apiPrefix = Clarion.class.getName().replace('.', '/').replace("/Clarion", "/");

    private Agent() {
    }

    public static void premain(String options, Instrumentation instrumentation) {
        if (options != null) {
            Options parsed = new Options(options, instrumentation);
            OPTIONS.set(parsed);
            reportsErrors = parsed.reportsErrors();
        }
        if (!running) {
            running = true;
            awaitsLauncher = ClassLoader.getSystemResource("org/lwjgl/Sys.class") == null;
            // Loaded now: the transformer must not need a class of its own while the JVM loads that very class.
            Half.changing("");
            instrumentation.addTransformer(new Agent());
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        if (name == null || redefined != null) {
            return null;
        }
        Half half = reportsErrors && name.equals(Half.GL_CONTEXT) ? Half.OPENGL : Half.changing(name);
        if (half != null) {
            return change(half, loader, name, code);
        }
        if (awaitsLauncher && loader != null && loader != Agent.class.getClassLoader()) {
            startIfApiIsUsed(loader, code);
        }
        return null;
    }

    static boolean isRunning() {
        return running;
    }

    /** The options go to the first LWJGL. */
    static void applyOptions(Class<?> control) {
        awaitsLauncher = false;
        Options options = OPTIONS.getAndSet(null);
        if (options != null) {
            options.apply(control);
        }
    }

    static void say(String message) {
        if (SETTLED.add(message)) {
            System.err.println("Clarion: " + message);
        }
    }

    private static byte[] change(Half half, ClassLoader loader, String name, byte[] code) {
        Object attempt = Arrays.asList(loader, half);
        try {
            if (loader == null) {
                throw new InstallException("LWJGL is on the boot class path. Move it to the class path.", null);
            } else if (!SETTLED.contains(attempt)) {
                Installer.install(half, loader);
                return Installer.rewrite(loader, name, code);
            }
        } catch (RuntimeException | LinkageError e) {
            SETTLED.add(attempt);
            say("not installed, so the game runs on stock LWJGL: "
                    + (e instanceof InstallException ? e.getMessage() : e));
        }
        return null;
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
