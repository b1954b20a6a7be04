package dev.clarion.bench.trial;

/** One batch of work, done again and again. Only {@link #run} is measured. */
public abstract class Workload {
    /** How many operations a batch has. */
    public static final int BATCH = Integer.getInteger("bench.batch", 1000);
    public static final String COUNTING_KERNEL = "kernel void count(global int *runs) { runs[get_global_id(0)]++; }";

    /** Static, so that handlers stay as small and quick as a game's could be. */
    private static final int[] RUNS = new int[BATCH];

    /** For {@link Measure#OVERHEAD}: this batch is to do without what is being measured. */
    protected boolean isBaseline;

    private int batches;

    protected void prepare() {}

    protected abstract void run();

    protected void cleanUp() {}

    /** Runs once, after the last batch. */
    protected void finish() {}

    /** A limit to compare with has no handlers to account for. */
    protected boolean hasHandlers() {
        return !isBaseline;
    }

    /** What every handler does: it counts its own run, if it was given the right arguments. */
    protected static void handled(int index, boolean rightArguments) {
        if (rightArguments) {
            RUNS[index]++;
        }
    }

    protected static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("OpenCL error " + status);
        }
    }

    /** Ends a batch, and proves that each of its handlers ran exactly once. */
    final void endBatch() {
        batches += hasHandlers() ? 1 : 0;
        for (int i = 0; i < BATCH; i++) {
            if (RUNS[i] != batches) {
                throw new IllegalStateException("Handler " + i + " ran " + RUNS[i] + " times, not " + batches);
            }
        }
        cleanUp();
    }
}
