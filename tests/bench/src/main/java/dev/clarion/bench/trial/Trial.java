package dev.clarion.bench.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** The main class of a forked JVM: takes one {@link Measure} of one workload, and prints it. */
public final class Trial {
    public static final String RESULT = "result: ";

    static final long WARM_UP_MILLIS = Long.getLong("bench.warmUp");
    static final long SLICE_MILLIS = Long.getLong("bench.slice");
    static final int SLICES = 5;
    private static final int TURN_MILLIS = Integer.getInteger("bench.turn", 4);

    private Trial() {}

    public static void main(String[] arguments) {
        try {
            double result = take(Measure.valueOf(arguments[0]), arguments[1]);
            System.out.println(RESULT.concat(Double.toString(result)));
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private static double take(Measure measure, String name) throws Exception {
        if (measure == Measure.JMH) {
            return JmhTrial.nanos(name);
        }
        Workload workload = (Workload) Class.forName(name).getConstructor().newInstance();
        switch (measure) {
            case TIME:
                return steadyCost(workload, System::nanoTime);
            case OVERHEAD:
                return overhead(workload);
            case GARBAGE:
                return steadyCost(workload, Trial::heapInUse);
            case FOOTPRINT:
                return footprint((EventLoop) workload);
            default:
                workload.prepare();
                workload.run();
                workload.endBatch();
                return 0;
        }
    }

    /** The median of a few means: a mean includes what happens now and then, and the median drops a disturbance. */
    private static double steadyCost(Workload workload, LongSupplier meter) {
        meanCost(workload, meter, WARM_UP_MILLIS);
        double[] slices = new double[SLICES];
        Arrays.setAll(slices, i -> meanCost(workload, meter, SLICE_MILLIS));
        workload.finish();
        Arrays.sort(slices);
        return slices[SLICES / 2];
    }

    private static double overhead(Workload workload) {
        double[] ratios = new double[(int) (WARM_UP_MILLIS + 2 * SLICES * SLICE_MILLIS) / TURN_MILLIS];
        double[] costs = new double[2];
        for (int pair = 0; pair < ratios.length; pair++) {
            for (int turn = pair; turn < pair + 2; turn++) {
                workload.isBaseline = turn % 2 == 0;
                costs[turn % 2] = meanCost(workload, System::nanoTime, TURN_MILLIS);
            }
            ratios[pair] = costs[1] / costs[0];
        }
        workload.finish();
        int warm = (int) WARM_UP_MILLIS / TURN_MILLIS;
        Arrays.sort(ratios, warm, ratios.length);
        return 100 * (ratios[(warm + ratios.length) / 2] - 1);
    }

    private static double meanCost(Workload workload, LongSupplier meter, long millis) {
        long start = System.nanoTime();
        long total = 0;
        long operations = 0;
        while (operations == 0 || System.nanoTime() - start < millis * 1_000_000) {
            workload.prepare();
            long before = meter.getAsLong();
            workload.run();
            long cost = meter.getAsLong() - before;
            workload.endBatch();
            // A collection during the batch hides what it allocated.
            if (cost >= 0) {
                total += cost;
                operations += Workload.BATCH;
            }
        }
        return (double) total / operations;
    }

    private static double footprint(EventLoop loop) throws IOException {
        loop.prepare();
        memoryInUse(); // Its first call has costs of its own.
        long before = memoryInUse();
        loop.registerAll();
        long after = memoryInUse();
        loop.fireAll();
        loop.endBatch();
        return (double) (after - before) / Workload.BATCH;
    }

    private static long heapInUse() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static long memoryInUse() throws IOException {
        System.gc();
        long heap = heapInUse();
        String resident = Files.readAllLines(Paths.get("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssAnon:")).findFirst().get();
        return heap + 1024 * Long.parseLong(resident.replaceAll("\\D", ""));
    }
}
