package dev.clarion.bench.report;

import dev.clarion.bench.run.Cell;
import dev.clarion.bench.run.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The results as Markdown, aligned so that it also reads well in a terminal. */
public final class Tables {
    private static final String ROW = "| %3s | %-23s | %29s | %26s | %29s |\n";

    private Tables() {}

    /** Each group is the cells of one scenario on one JDK. */
    public static String of(List<List<Cell>> groups) throws IOException {
        StringBuilder text = new StringBuilder(machine(groups));
        Map<Scenario, List<List<Cell>>> byScenario = groups.stream().collect(
                Collectors.groupingBy(group -> group.get(0).scenario, LinkedHashMap::new, Collectors.toList()));
        byScenario.forEach((scenario, jdks) -> {
            List<Cell> names = jdks.get(0);
            text.append("\n### ").append(scenario.name).append("\n\n").append(scenario.title).append(".\n\n");
            text.append(String.format(ROW, "JDK", "contender", scenario.measure.unit,
                    "times " + names.get(names.size() - 1).contender.name, "minus " + names.get(0).contender.name));
            text.append(String.format(ROW, "--:", "---", "--:", "--:", "--:"));
            jdks.forEach(group -> group.forEach(cell -> text.append(row(cell, group))));
            jdks.forEach(group -> group.forEach(cell -> cell.notes.forEach(note -> text.append("\n" + note + "\n"))));
        });
        return text.toString();
    }

    private static String row(Cell cell, List<Cell> group) {
        Cell first = group.get(0);
        Cell last = group.get(group.size() - 1);
        // Bytes and percentages are often 0, where a ratio says nothing.
        boolean hasRatio = cell != last && cell.scenario.measure.unit.matches("ns|ms");
        return String.format(ROW, cell.jdk.version, cell.contender.name,
                Spread.of(cell.samples) + (cell.failed() ? " FAILED" : ""),
                hasRatio ? Spread.paired(cell.samples, last.samples, (a, b) -> a / b) : "",
                cell != first ? Spread.paired(cell.samples, first.samples, (a, b) -> a - b) : "");
    }

    private static String machine(List<List<Cell>> groups) throws IOException {
        String processor = Files.readAllLines(Paths.get("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name")).map(line -> line.split(": ", 2)[1])
                .findFirst().orElse(System.getProperty("os.arch"));
        String jdks = groups.stream().map(group -> group.get(0).jdk.fullVersion).distinct()
                .collect(Collectors.joining(", "));
        return String.format("%s, %d cores; JDK %s. Each figure is the median of its forks (least to greatest).\n",
                processor, Runtime.getRuntime().availableProcessors(), jdks);
    }
}
