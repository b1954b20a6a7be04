package dev.clarion.boot;

import dev.clarion.InstallException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;

/** Loads the native library. Its state is static, so each LWJGL in a JVM gets a copy of its own. */
final class NativeLibrary {
    private NativeLibrary() {
    }

    /**
     * Binds {@link Bootstrap} to the copy with this number, unless that has happened before. False if another copy of
     * Clarion has it.
     */
    static boolean load(int copy) {
        Platform platform = Platform.current();
        String chosen = System.getProperty("clarion.library", "");
        // Tells JNI_OnLoad what to bind, since shading and obfuscation rename both the class and the method.
        String key = "clarion.loading." + Thread.currentThread().getId();
        for (Method method : Bootstrap.class.getDeclaredMethods()) {
            if (Modifier.isNative(method.getModifiers())) {
                System.setProperty(key, method.getDeclaringClass().getName() + " " + method.getName());
            }
        }
        try {
            return chosen.trim().isEmpty() ? loadFromJar(platform, copy)
                    : loadChosen(new File(Options.path(chosen)).getAbsolutePath(), copy);
        } finally {
            System.clearProperty(key);
        }
    }

    private static boolean loadChosen(String path, int copy) {
        try {
            if (copy > 0 || !loadUnlessTaken(path)) {
                throw new UnsatisfiedLinkError("it serves another LWJGL already");
            }
            return true;
        } catch (UnsatisfiedLinkError e) {
            throw new InstallException("the library that clarion.library names did not load: " + path + ": "
                    + explain(e) + ". Correct or remove that property.", e);
        }
    }

    private static boolean loadFromJar(Platform platform, int copy) {
        String resource = "native/" + platform.name + "/" + platform.library;
        String sum;
        try {
            sum = new String(Resources.own(resource + ".sum"), StandardCharsets.US_ASCII);
        } catch (IOException e) {
            throw new InstallException("this jar has no native library for " + platform.name + " (" + e.getMessage()
                    + "). Use a jar that has, or name a library with -Dclarion.library=FILE.", e);
        }
        StringBuilder tried = new StringBuilder();
        for (String folder : LibraryCache.candidates(platform)) {
            try {
                return loadUnlessTaken(new LibraryCache(platform, folder).unpack(resource, sum, copy).toString());
            } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
                tried.append(System.lineSeparator()).append("  ").append(folder).append(": ").append(explain(e));
            }
        }
        throw new InstallException("the native library did not load. Name a folder of your own that allows execution "
                + "with -Dclarion.cache=FOLDER. Tried:" + tried, null);
    }

    private static boolean loadUnlessTaken(String path) {
        try {
            System.load(path);
            return true;
        } catch (UnsatisfiedLinkError e) {
            if (String.valueOf(e.getMessage()).contains("in another classloader")) {
                return false;
            }
            throw e;
        } catch (RuntimeException e) {
            // Java 8 does not have this class.
            if (!e.getClass().getSimpleName().equals("IllegalCallerException")) {
                throw e;
            }
            throw new InstallException("Java denies it native access. Add --enable-native-access=ALL-UNNAMED, and on "
                    + "the module path also dev.clarion.", e);
        }
    }

    private static String explain(Throwable failure) {
        boolean isNotMapped = String.valueOf(failure.getMessage()).contains("failed to map segment");
        return failure + (isNotMapped ? " (the folder is probably mounted noexec)" : "");
    }
}
