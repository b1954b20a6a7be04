package dev.clarion.bench.trial;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one JMH benchmark method. JMH's own fork inherits this JVM's options, the agent among them. */
final class JmhTrial {
    private JmhTrial() {}

    static double nanos(String method) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(method + "$")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(2)
                .warmupTime(TimeValue.milliseconds(Trial.WARM_UP_MILLIS / 2))
                .measurementIterations(Trial.SLICES)
                .measurementTime(TimeValue.milliseconds(Trial.SLICE_MILLIS))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        return new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    }
}
