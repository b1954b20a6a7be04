package dev.clarion.bench;

import dev.clarion.bench.run.Cell;
import dev.clarion.bench.run.Jdk;
import dev.clarion.bench.run.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which scenarios, contenders and JDKs the command line asks for. */
final class Selection {
    @Parameters(paramLabel = "SCENARIO", description = "Names, where * is any text. None: all whose driver is here.")
    private List<String> scenarios = new ArrayList<>();

    @Option(names = "--contenders", split = ",", description = "Names as in the tables, where * is any text.")
    private List<String> contenders = new ArrayList<>();

    @Option(names = "--jdks", split = ",",
            description = "Versions, such as 8,25. None: all for the main scenarios, and the middle one for the rest.")
    private List<Integer> versions = new ArrayList<>();

    @Option(names = "--java-homes", split = ":", defaultValue = "${sys:bench.javaHomes:-${sys:java.home}}",
            description = "The JDKs to choose from.")
    private List<Path> homes;

    /** The cells, in groups that share a scenario and a JDK. */
    List<List<Cell>> groups() throws IOException {
        List<Jdk> jdks = jdks();
        List<List<Cell>> groups = new ArrayList<>();
        for (Scenario scenario : scenarios()) {
            boolean onAll = scenario.onEveryJdk || !versions.isEmpty();
            for (Jdk jdk : onAll ? jdks : Collections.singletonList(jdks.get(jdks.size() / 2))) {
                groups.add(scenario.contenders.stream()
                        .filter(it -> it.runsOn(jdk) && (contenders.isEmpty() || matches(contenders, it.name)))
                        .map(it -> new Cell(scenario, it, jdk))
                        .collect(Collectors.toList()));
            }
        }
        groups.removeIf(List::isEmpty);
        require(!groups.isEmpty(), "No contender matches " + contenders);
        return groups;
    }

    private List<Scenario> scenarios() {
        List<Scenario> all = new Scenarios().all;
        for (String pattern : scenarios) {
            require(all.stream().anyMatch(it -> matches(Collections.singletonList(pattern), it.name)),
                    "No scenario matches " + pattern + "; --help lists them");
        }
        // A driver that is not here is skipped, unless the scenario is named in full.
        all.removeIf(it -> !scenarios.contains(it.name)
                && !(it.driver.runsByDefault() && (scenarios.isEmpty() || matches(scenarios, it.name))));
        return all;
    }

    private List<Jdk> jdks() throws IOException {
        List<Jdk> jdks = new ArrayList<>();
        for (Path home : homes) {
            jdks.add(new Jdk(home));
        }
        for (int version : versions) {
            require(jdks.stream().anyMatch(jdk -> jdk.version == version), "No JDK " + version + " among " + homes);
        }
        jdks.removeIf(jdk -> !versions.isEmpty() && !versions.contains(jdk.version));
        jdks.sort(Comparator.comparingInt(jdk -> jdk.version));
        return jdks;
    }

    private static boolean matches(List<String> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
