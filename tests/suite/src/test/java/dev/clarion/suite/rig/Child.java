package dev.clarion.suite.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A main class in a JVM of its own, on the same JDK, driver and crossing as this one. */
public final class Child {
    private static final Pattern INHERITED =
            Pattern.compile("-D(clarion|suite|scripted|org\\.lwjgl|java\\.library)\\..*|-Xcheck:jni");
    private static final String AGENT = "-javaagent:" + System.getProperty("suite.jar");

    private final ProcessBuilder builder = new ProcessBuilder();
    private final List<String> launcher = new ArrayList<>();
    private final List<String> options = new ArrayList<>(Arrays.asList("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
            "-XX:+IgnoreUnrecognizedVMOptions", "--enable-native-access=ALL-UNNAMED"));
    private final List<String> program = new ArrayList<>();
    private String classPath = System.getProperty("java.class.path");

    private Child(Class<?> main, Object[] arguments) {
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> INHERITED.matcher(option).matches())
                .forEach(options::add);
        program.add(main.getName());
        for (Object argument : arguments) program.add(argument.toString());
    }

    public static Child withoutAgent(Class<?> main, Object... arguments) {
        return new Child(main, arguments);
    }

    public static Child withAgent(Class<?> main, Object... arguments) {
        return withoutAgent(main, arguments).option(AGENT);
    }

    public static Child withAgentOptions(String agentOptions, Class<?> main, Object... arguments) {
        return withoutAgent(main, arguments).option(AGENT + "=" + agentOptions);
    }

    public Child option(String option) {
        options.add(option);
        return this;
    }

    public Child environment(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Child firstOnClassPath(Path entry) {
        classPath = entry + File.pathSeparator + classPath;
        return this;
    }

    /** On Linux. */
    public Child withFilesUpTo(int bytes) {
        launcher.addAll(Arrays.asList("prlimit", "--fsize=" + bytes));
        return this;
    }

    public Child inFolder(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public String succeeds() {
        return endsWith(0);
    }

    /** For a program that calls {@link #pressCtrlC}, on Linux. */
    public String endsByCtrlC() {
        // A build that runs in the background hands down an ignored SIGINT, which the JVM would respect.
        launcher.addAll(Arrays.asList("env", "--default-signal=INT"));
        return endsWith(128 + 2);
    }

    /** For a program that faults in native code, on Linux. */
    public String endsByCrash() {
        launcher.addAll(Arrays.asList("prlimit", "--core=0"));
        // The checker would print its own view of the signal handlers in between.
        options.remove("-Xcheck:jni");
        return endsWith(128 + 6);
    }

    /** Interrupts the calling process. */
    public static void pressCtrlC() throws IOException {
        new ProcessBuilder("sh", "-c", "kill -INT $PPID").start();
        Threads.blockForever();
    }

    /** Runs the program to its end, checks its status, and returns all that it printed. */
    public String endsWith(int status) {
        List<String> command = new ArrayList<>(launcher);
        command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(Arrays.asList("-cp", classPath));
        command.addAll(program);
        try {
            // Apart, since -Xcheck:jni writes its lines in pieces, between which a message could land.
            Path out = newLog();
            Path err = newLog();
            Process process = builder.command(command).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
            boolean ended = process.waitFor(Await.LIMIT_SECONDS, TimeUnit.SECONDS);
            if (!ended) process.destroyForcibly().waitFor();
            String output = new String(Files.readAllBytes(err), UTF_8) + new String(Files.readAllBytes(out), UTF_8);
            assertTrue(ended, () -> program + " never ended:\n" + output);
            assertEquals(status, process.exitValue(), () -> "status of " + program + ", which printed:\n" + output);
            JniWarnings.assertNoneIn(output);
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static Path newLog() throws IOException {
        Path log = Files.createTempFile("clarion-child", ".log");
        // Windows may keep the file open for a moment after the process has ended.
        log.toFile().deleteOnExit();
        return log;
    }

    /** The messages of Clarion's in a program's output. */
    public static List<String> messages(String output) {
        return Arrays.stream(output.split("\\R")).filter(line -> line.startsWith("Clarion: "))
                .collect(Collectors.toList());
    }

    public static void assertMentions(String text, String... parts) {
        for (String part : parts) assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
    }
}
