package dev.clarion.packaging;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts games with a cache folder and a temporary folder of the test's own. The build supplies the paths. */
abstract class PlayersMachine {
    static final String CLARION = System.getProperty("clarion");
    static final String AGENT = "-javaagent:" + CLARION;
    static final String GAMES = System.getProperty("games");
    static final String LWJGL = System.getProperty("lwjgl2.9.3");
    static final String MAIN = "launcher.Launcher";
    static final String MODS = System.getProperty("mods");
    static final String LAUNCHER = System.getProperty("launcher");

    @TempDir
    Path home;
    Path cache;
    Path temporary;
    Path gameFolder;
    String java = System.getProperty("java");
    String natives = System.getProperty("lwjgl2.9.3Natives");
    /** A command that starts the JVM, as its arguments. */
    final List<String> wrapper = new ArrayList<>();

    @BeforeEach
    void makeFolders() throws IOException {
        cache = Files.createDirectory(home.resolve("cache"));
        temporary = Files.createDirectory(home.resolve("temporary"));
        gameFolder = Files.createDirectory(home.resolve("game"));
    }

    static String path(Object... entries) {
        return String.join(File.pathSeparator, Stream.of(entries).map(Object::toString).toArray(String[]::new));
    }

    static Path copy(Object source, Path target) throws IOException {
        Path root = Paths.get(source.toString());
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path entry : (Iterable<Path>) tree::iterator) {
                Path copy = target.resolve(root.relativize(entry));
                Files.createDirectories(copy.getParent());
                if (!Files.isDirectory(entry)) {
                    Files.copy(entry, copy);
                }
            }
        }
        return target;
    }

    /** Packs folders of classes, which some tools will not take. */
    Path jar(String name, String... folders) throws IOException {
        Path jar = gameFolder.resolve(name);
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Path root : Stream.of(folders).map(Paths::get).toArray(Path[]::new)) {
                try (Stream<Path> tree = Files.walk(root)) {
                    for (Path file : tree.filter(Files::isRegularFile).toArray(Path[]::new)) {
                        out.putNextEntry(new ZipEntry(root.relativize(file).toString()));
                        Files.copy(file, out);
                    }
                }
            }
        }
        return jar;
    }

    void useNewestJava() {
        assumeFalse(System.getProperty("newestJava").isEmpty(), "-PnewestJava names no JDK 25 or later");
        java = System.getProperty("newestJava") + "/bin/java";
    }

    /** The arguments are the JVM's options, then {@code launcher.Launcher} and its steps. */
    Run launch(String... arguments) throws IOException {
        return jvm(LAUNCHER, arguments);
    }

    Run start(ProcessBuilder command) throws IOException {
        return new Run(command.directory(gameFolder.toFile()), Files.createTempFile(home, "output", ".txt"));
    }

    /** Starts a JVM. The arguments are its options, its main class, and that class's arguments. */
    Run jvm(String classPath, String... arguments) throws IOException {
        List<String> line = new ArrayList<>(wrapper);
        line.addAll(Arrays.asList(java, "-Dorg.lwjgl.librarypath=" + natives, "-Djava.io.tmpdir=" + temporary));
        line.addAll(Arrays.asList("-cp", classPath));
        line.addAll(Arrays.asList(arguments));
        ProcessBuilder command = new ProcessBuilder(line);
        command.environment().put("XDG_CACHE_HOME", cache.toString());
        command.environment().put("POCL_CACHE_DIR", home.resolve("pocl").toString());
        return start(command);
    }

    /** Starts a JVM that has LWJGL and the games, but not Clarion, on its class path. */
    Run unmodified(String... arguments) throws IOException {
        return jvm(path(LWJGL, GAMES), arguments);
    }

    /** Starts a JVM that has Clarion on its class path as well. */
    Run linked(String... arguments) throws IOException {
        return jvm(path(CLARION, LWJGL, GAMES), arguments);
    }
}
