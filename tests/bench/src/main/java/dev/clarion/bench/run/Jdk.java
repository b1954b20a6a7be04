package dev.clarion.bench.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Scanner;

/** A Java runtime to fork. */
public final class Jdk {
    public final Path home;
    public final String fullVersion;
    public final int version;

    public Jdk(Path home) throws IOException {
        this.home = home.toAbsolutePath();
        Process java = new ProcessBuilder(home.resolve("bin/java").toString(), "-version").start();
        try (Scanner banner = new Scanner(java.getErrorStream(), "UTF-8")) {
            fullVersion = banner.findWithinHorizon("(?<=version \")[^\"]+", 0);
        }
        version = Integer.parseInt(fullVersion.replaceFirst("^1\\.", "").split("\\D")[0]);
    }
}
