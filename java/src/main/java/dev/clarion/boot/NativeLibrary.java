package dev.clarion.boot;

import dev.clarion.InstallException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;

/** Loads the native library. Its state is static, so each LWJGL in a JVM gets a copy of its own. */
final class NativeLibrary {
    /** Tells {@code JNI_OnLoad} the class to bind. Interned, it is also a lock that all copies of Clarion share. */
    static final String LOADING = "clarion.loading";

    private static int nextCopy;

    private NativeLibrary() {
    }

    /** Binds {@link ClassSurgery} to a fresh copy. The caller holds the lock of {@link #LOADING}. */
    static void load() {
        Platform platform = Platform.current();
        String chosen = System.getProperty("clarion.library", "");
        System.setProperty(LOADING, ClassSurgery.class.getName());
        try {
            if (chosen.trim().isEmpty()) {
                loadFromJar(platform);
            } else {
                loadChosen(new File(Options.path(chosen)).getAbsolutePath());
            }
        } finally {
            System.clearProperty(LOADING);
        }
    }

    private static void loadChosen(String path) {
        try {
            System.load(path);
        } catch (UnsatisfiedLinkError e) {
            throw new InstallException("the library that clarion.library names did not load: " + path + ": "
                    + explain(e)
                    + ". Correct or remove that property.", e);
        }
    }

    private static void loadFromJar(Platform platform) {
        String resource = "native/" + platform.name + "/" + platform.library;
        String sum;
        try {
            sum = new String(Resources.own(resource + ".sum"), StandardCharsets.US_ASCII);
        } catch (IOException e) {
            throw new InstallException("this jar has no native library for " + platform.name + " (" + e.getMessage()
                    + "). "
                    + "Use a jar that has, or name a library with -Dclarion.library=FILE.", e);
        }
        StringBuilder tried = new StringBuilder();
        for (String folder : LibraryCache.candidates(platform)) {
            try {
                loadUnusedCopy(new LibraryCache(platform, folder), resource, sum);
                return;
            } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
                tried.append(System.lineSeparator()).append("  ").append(folder).append(": ").append(explain(e));
            }
        }
        throw new InstallException("the native library did not load. Name a folder of your own that allows execution "
                + "with -Dclarion.cache=FOLDER. Tried:" + tried, null);
    }

    private static void loadUnusedCopy(LibraryCache cache, String resource, String sum) throws IOException {
        for (;; nextCopy++) {
            try {
                System.load(cache.unpack(resource, sum, nextCopy).toString());
                nextCopy++;
                return;
            } catch (UnsatisfiedLinkError e) {
                if (!String.valueOf(e.getMessage()).contains("in another classloader")) {
                    throw e;
                }
            }
        }
    }

    private static String explain(Throwable failure) {
        boolean isNotMapped = String.valueOf(failure.getMessage()).contains("failed to map segment");
        return failure + (isNotMapped ? " (the folder is probably mounted noexec)" : "");
    }
}
