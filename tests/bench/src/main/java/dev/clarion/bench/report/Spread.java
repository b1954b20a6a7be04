package dev.clarion.bench.report;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The median, least and greatest of those samples that are numbers. */
final class Spread {
    private final double[] sorted;

    private Spread(DoubleStream samples) {
        sorted = samples.filter(Double::isFinite).sorted().toArray();
    }

    static Spread of(List<Double> samples) {
        return new Spread(samples.stream().mapToDouble(Double::doubleValue));
    }

    /** Compares samples that were taken side by side, so that a slow minute slows both. */
    static Spread paired(List<Double> these, List<Double> those, DoubleBinaryOperator comparison) {
        return new Spread(IntStream.range(0, these.size())
                .mapToDouble(i -> comparison.applyAsDouble(these.get(i), those.get(i))));
    }

    boolean isEmpty() {
        return sorted.length == 0;
    }

    double median() {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    double least() {
        return sorted[0];
    }

    double greatest() {
        return sorted[sorted.length - 1];
    }

    static String format(double value) {
        double size = Math.abs(value);
        return String.format(Locale.ROOT, size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    }

    @Override
    public String toString() {
        return isEmpty() ? "" : format(median()) + " (" + format(least()) + " to " + format(greatest()) + ")";
    }
}
