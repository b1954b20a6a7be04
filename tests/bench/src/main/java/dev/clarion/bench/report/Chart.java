package dev.clarion.bench.report;

import dev.clarion.bench.run.Cell;
import dev.clarion.bench.run.Contender;
import dev.clarion.bench.run.Scenario;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The two headline scenarios as SVG: a row for each contender, a dot and a figure for each JDK, on a log scale. */
public final class Chart {
    private static final List<String> SCENARIOS = Arrays.asList("event", "delivery");
    private static final String[] COLOURS = {"#e69f00", "#0072b2", "#009e73", "#cc79a7"};
    private static final int LEFT = 190;
    private static final int DECADE = 90;
    private static final int DECADES = 5;
    private static final int COLUMN = 64;
    private static final int ROW = 22;

    private final StringBuilder svg = new StringBuilder();
    private final List<Integer> jdks;
    private int y;

    private Chart(List<Integer> jdks) {
        this.jdks = jdks;
    }

    public static String of(List<Cell> cells) {
        Chart chart = new Chart(cells.stream().map(it -> it.jdk.version).distinct().collect(Collectors.toList()));
        cells.stream().map(it -> it.scenario).distinct().filter(it -> SCENARIOS.contains(it.name))
                .forEach(scenario -> chart.panel(scenario, cells));
        return String.format("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='13'"
                + " font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
                column(chart.jdks.size() - 1) + ROW, chart.y + ROW, chart.svg);
    }

    private void panel(Scenario scenario, List<Cell> cells) {
        y += ROW + 8;
        add("<text x='12' y='%d' font-weight='bold'>%s (ns, lower is better)</text>", y, scenario.title);
        y += ROW;
        for (int decade = 0; decade <= DECADES; decade++) {
            double value = Math.pow(10, decade);
            add("<text x='%.0f' y='%d' text-anchor='middle' fill='#666'>%,.0f</text>", x(value), y, value);
        }
        for (int i = 0; i < jdks.size(); i++) {
            label(column(i), colour(i), "JDK " + jdks.get(i));
        }
        for (Contender contender : scenario.contenders) {
            row(cells.stream().filter(it -> it.scenario == scenario && it.contender == contender)
                    .filter(it -> !Spread.of(it.samples).isEmpty()).collect(Collectors.toList()));
        }
    }

    private void row(List<Cell> cells) {
        if (cells.isEmpty()) {
            return;
        }
        y += ROW;
        Contender contender = cells.get(0).contender;
        if (contender.hasAgent()) {
            add("<rect y='%d' width='100%%' height='%d' fill='#eef4fa'/>", y - 15, ROW);
        }
        for (int decade = 0; decade <= DECADES; decade++) {
            add("<path d='M%d %dv%d' stroke='#ddd'/>", LEFT + decade * DECADE, y - 15, ROW);
        }
        label(LEFT - 12, "black", contender.name);
        for (Cell cell : cells) {
            int jdk = jdks.indexOf(cell.jdk.version);
            int middle = y - 4 + 4 * (jdk - jdks.size() / 2);
            Spread spread = Spread.of(cell.samples);
            add("<path d='M%.1f %dH%.1f' stroke='%s'/>", x(spread.least()), middle, x(spread.greatest()), colour(jdk));
            add("<circle cx='%.1f' cy='%d' r='4' fill='%s'/>", x(spread.median()), middle, colour(jdk));
            label(column(jdk), colour(jdk), Spread.format(spread.median()));
        }
    }

    private void label(int right, String colour, String text) {
        add("<text x='%d' y='%d' text-anchor='end' fill='%s'>%s</text>", right, y, colour, text);
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static double x(double nanos) {
        return LEFT + DECADE * Math.log10(Math.max(1, nanos));
    }

    private static int column(int jdk) {
        return LEFT + DECADES * DECADE + ROW + (jdk + 1) * COLUMN;
    }

    private static String colour(int jdk) {
        return COLOURS[jdk % COLOURS.length];
    }
}
