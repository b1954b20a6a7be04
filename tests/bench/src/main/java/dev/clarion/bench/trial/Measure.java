package dev.clarion.bench.trial;

/** What a trial reports. */
public enum Measure {
    /** Time for each operation. */
    TIME("ns"),
    /** The same, taken by JMH, for a single short call. */
    JMH("ns"),
    /**
     * Time over that of the workload's baseline. The two take turns in one JVM, so a driver's moods hit both. The heap
     * is resident, as in a running game: a fresh one charges its page faults to the side that allocates.
     */
    OVERHEAD("% more", "-XX:+AlwaysPreTouch"),
    /** Heap allocated for each operation, on any thread, also one that has since detached. */
    GARBAGE("bytes", "-XX:+UseSerialGC", "-XX:-UseTLAB"),
    /** Live heap and resident native memory for each pending callback. The heap itself is resident from the start. */
    FOOTPRINT("bytes", "-XX:+UseSerialGC", "-Xms768m", "-Xmx768m", "-XX:+AlwaysPreTouch"),
    /** From launching the JVM until one batch has run. */
    STARTUP("ms");

    public final String unit;
    private final String[] jvmOptions;

    Measure(String unit, String... jvmOptions) {
        this.unit = unit;
        this.jvmOptions = jvmOptions;
    }

    public String[] jvmOptions() {
        return jvmOptions.clone();
    }
}
