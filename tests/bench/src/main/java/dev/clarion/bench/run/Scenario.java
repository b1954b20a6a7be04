package dev.clarion.bench.run;

import dev.clarion.bench.trial.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One comparison. Differences are taken from its first contender, and ratios to its last. */
public final class Scenario {
    public final String name;
    public final String title;
    public final List<Contender> contenders;
    public Measure measure = Measure.TIME;
    public Driver driver = Driver.SCRIPTED;
    /** Whether the JDK matters enough to run on each by default. */
    public boolean onEveryJdk = true;
    /** How many trials of each contender a round has. */
    public int repeats = 1;
    final List<String> options = new ArrayList<>();

    public Scenario(String name, String title, Contender... contenders) {
        this.name = name;
        this.title = title;
        this.contenders = Arrays.asList(contenders);
    }

    public Scenario senders(int count) {
        options.add("-Dbench.senders=" + count);
        return this;
    }

    public Scenario batch(int size) {
        options.add("-Dbench.batch=" + size);
        return this;
    }

    public Scenario measuring(Measure what) {
        measure = what;
        return this;
    }

    public Scenario on(Driver where) {
        driver = where;
        return this;
    }

    public Scenario onOneJdk() {
        onEveryJdk = false;
        return this;
    }

    public Scenario repeated(int times) {
        repeats = times;
        return this;
    }
}
