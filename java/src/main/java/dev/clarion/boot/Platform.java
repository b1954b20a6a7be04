package dev.clarion.boot;

import dev.clarion.InstallException;
import java.util.Locale;

/** The operating system and processor, as the jar's folders name them. */
final class Platform {
    final String system;
    final String name;
    final String library;

    private Platform(String system, String processor, String library) {
        this.system = system;
        this.library = library;
        name = system + "-" + processor;
    }

    static Platform current() {
        String os = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch", "").toLowerCase(Locale.ROOT);
        if (!arch.contains("64") || "32".equals(System.getProperty("sun.arch.data.model"))) {
            throw new InstallException("this JVM is 32-bit (" + arch + "), and Clarion needs a 64-bit one. "
                    + "Start the game with a 64-bit Java.", null);
        }
        String processor = arch.equals("amd64") ? "x86_64" : arch.equals("arm64") ? "aarch64" : arch;
        if (os.startsWith("windows")) {
            return new Platform("windows", processor, "clarion.dll");
        }
        return os.startsWith("mac")
                ? new Platform("macos", processor, "libclarion.dylib") : new Platform(os, processor, "libclarion.so");
    }
}
