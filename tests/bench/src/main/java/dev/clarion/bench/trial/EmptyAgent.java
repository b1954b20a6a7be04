package dev.clarion.bench.trial;

/** Shows what the JVM itself spends on starting any agent. */
public final class EmptyAgent {
    private EmptyAgent() {}

    public static void premain(String options) {}
}
