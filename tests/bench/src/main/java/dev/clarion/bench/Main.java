package dev.clarion.bench;

import dev.clarion.bench.report.Chart;
import dev.clarion.bench.report.Tables;
import dev.clarion.bench.run.Cell;
import dev.clarion.bench.run.Forks;
import dev.clarion.bench.run.Scenario;
import dev.clarion.bench.trial.Measure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the chosen trials, contenders interleaved, and reports them. */
@Command(name = "bench", sortOptions = false, showDefaultValues = true, usageHelpWidth = 120)
public final class Main implements Callable<Integer> {
    private static final long GRACE_MILLIS = 90_000;

    @Mixin
    private Selection selection;

    @Option(names = "--rounds", description = "How many times each trial is forked.")
    private int rounds = 3;

    @Option(names = "--warm-up", description = "Milliseconds before a trial starts to measure.")
    private long warmUp = 500;

    @Option(names = "--slice", description = "Milliseconds in each of a trial's five measurements.")
    private long slice = 40;

    @Option(names = "--jvm", description = "One more option for every forked JVM, as --jvm=OPTION.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--out", description = "The folder for results.md and results.svg.")
    private Path out = Paths.get("results");

    @Option(names = "--print", description = "Run nothing, but print each trial as a shell command.")
    private boolean print;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    private boolean help;

    public static void main(String[] arguments) {
        CommandLine commandLine = new CommandLine(new Main());
        commandLine.getCommandSpec().usageMessage().footer(
                new Scenarios().all.stream().map(it -> String.format("  %-22s %s", it.name, it.title))
                        .toArray(String[]::new)).footerHeading("%nScenarios:%n");
        System.exit(commandLine.execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Path jar = Paths.get(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Collections.addAll(jvmOptions, "-Dbench.warmUp=" + warmUp, "-Dbench.slice=" + slice);
        Forks forks = new Forks(jar.getParent().getParent(), jvmOptions, GRACE_MILLIS + warmUp + 5 * slice);
        List<List<Cell>> groups = selection.groups();
        List<Cell> cells = new ArrayList<>();
        groups.forEach(cells::addAll);
        if (print) {
            for (Cell cell : cells) {
                System.out.printf("# %s%n%s%n", cell, forks.describe(cell));
            }
            return 0;
        }
        long start = System.nanoTime();
        for (int round = 1; round <= rounds; round++) {
            for (List<Cell> group : groups) {
                System.out.printf("%4.0f s  round %d of %d: %s on JDK %d%n", (System.nanoTime() - start) / 1e9,
                        round, rounds, group.get(0).scenario.name, group.get(0).jdk.version);
                runRound(forks, group);
            }
        }
        String tables = Tables.of(groups);
        System.out.print("\n" + tables + "\n");
        write("results.md", tables);
        write("results.svg", Chart.of(cells));
        return cells.stream().anyMatch(Cell::failed) ? 1 : 0;
    }

    private static void runRound(Forks forks, List<Cell> group) throws IOException, InterruptedException {
        Scenario scenario = group.get(0).scenario;
        if (scenario.measure == Measure.STARTUP) {
            forks.run(group.get(group.size() - 1)); // Fills the caches.
        }
        for (int i = 0; i < scenario.repeats; i++) {
            List<Cell> order = new ArrayList<>(group);
            Collections.shuffle(order);
            for (Cell cell : order) {
                cell.samples.add(forks.run(cell));
            }
        }
    }

    private void write(String name, String text) throws IOException {
        Path file = Files.createDirectories(out).resolve(name);
        Files.write(file, text.getBytes(StandardCharsets.UTF_8));
        System.out.println("Wrote " + file.toAbsolutePath());
    }
}
