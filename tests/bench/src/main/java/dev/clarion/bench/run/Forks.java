package dev.clarion.bench.run;

import dev.clarion.bench.trial.Measure;
import dev.clarion.bench.trial.Trial;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs each trial in a JVM of its own, in the benchmark's folder. */
public final class Forks {
    /** Stock can hang in a driver's exit handler, after its result is in. */
    private static final long EXIT_SECONDS = 3;

    private final Path folder;
    private final List<String> options;
    private final long limitMillis;
    private final Timer watchdog = new Timer(true);

    public Forks(Path folder, List<String> options, long limitMillis) {
        this.folder = folder;
        this.options = options;
        this.limitMillis = limitMillis;
    }

    private List<String> command(Cell cell) {
        String workload = cell.contender.workload;
        List<String> command = new ArrayList<>();
        Collections.addAll(command, cell.jdk.home.resolve("bin/java").toString(),
                "-cp", workload.substring(0, workload.indexOf('.')) + "/*:lib/*", "-Xms256m", "-Xmx2g",
                "-Djmh.ignoreLock=true");
        if (workload.startsWith("lwjgl2")) {
            command.add("-Dorg.lwjgl.librarypath=" + folder.resolve("natives"));
        } else if (cell.scenario.driver == Driver.SCRIPTED) {
            command.add("-Dorg.lwjgl.opencl.libname=" + folder.resolve("scripted/libOpenCL.so"));
        } else {
            command.add("-Dorg.lwjgl.opencl.libname=libOpenCL.so.1");
        }
        if (cell.scenario.driver != Driver.MESA) {
            command.add("-Djava.awt.headless=true");
        }
        if (cell.jdk.version >= 22) {
            command.add("--enable-native-access=ALL-UNNAMED");
        }
        Collections.addAll(command, cell.scenario.measure.jvmOptions());
        command.addAll(cell.scenario.options);
        cell.contender.options.forEach(option -> command.add(option.replace("$FOLDER", folder.toString())));
        command.addAll(options);
        Collections.addAll(command, Trial.class.getName(), cell.scenario.measure.name());
        command.add("dev.clarion.bench." + workload);
        return command;
    }

    /** The trial as a shell command, to run under a profiler. */
    public String describe(Cell cell) throws IOException {
        Map<String, String> environment = new TreeMap<>();
        cell.scenario.driver.select(environment, folder, cell);
        environment.remove("DISPLAY");
        List<String> words = new ArrayList<>();
        environment.forEach((name, value) -> words.add(name + "=" + value));
        words.addAll(command(cell));
        return "cd '" + folder + "' && " + (cell.scenario.driver == Driver.MESA ? "xvfb-run " : "") + "env "
                + words.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
    }

    /** Returns the trial's result, or prints its output and returns NaN. */
    public double run(Cell cell) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command(cell)).directory(folder.toFile()).redirectErrorStream(true);
        cell.scenario.driver.select(builder.environment(), folder, cell);
        long start = System.nanoTime();
        Process process = builder.start();
        watchdog.schedule(new TimerTask() {
            @Override
            public void run() {
                process.destroyForcibly();
            }
        }, limitMillis);
        StringBuilder output = new StringBuilder();
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(Trial.RESULT)) {
                    double millis = (System.nanoTime() - start) / 1e6;
                    process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
                    double result = Double.parseDouble(line.substring(Trial.RESULT.length()));
                    return cell.scenario.measure == Measure.STARTUP ? millis : result;
                }
                output.append(line).append('\n');
            }
        } finally {
            process.destroyForcibly().waitFor();
            TraceFile.collect(folder, cell);
        }
        System.err.printf("%s failed with status %d:%n%s", cell, process.exitValue(), output);
        return Double.NaN;
    }
}
