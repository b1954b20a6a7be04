package dev.clarion.bench.run;

import java.util.ArrayList;
import java.util.List;

/** One contender in one scenario on one JDK, and its trials so far. */
public final class Cell {
    public final Scenario scenario;
    public final Contender contender;
    public final Jdk jdk;
    /** One for each trial, NaN where it failed. Those of the same index in a scenario were taken side by side. */
    public final List<Double> samples = new ArrayList<>();
    public final List<String> notes = new ArrayList<>();

    public Cell(Scenario scenario, Contender contender, Jdk jdk) {
        this.scenario = scenario;
        this.contender = contender;
        this.jdk = jdk;
    }

    public boolean failed() {
        return samples.contains(Double.NaN);
    }

    @Override
    public String toString() {
        return scenario.name + ", JDK " + jdk.version + ", " + contender.name;
    }
}
