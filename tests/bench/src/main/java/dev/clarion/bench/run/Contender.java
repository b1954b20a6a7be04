package dev.clarion.bench.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A workload, and the options of the JVM that runs it. In an option, $FOLDER is the benchmark's folder. */
public final class Contender {
    private static final int FIRST_JDK_WITH_FFM = 25;

    public final String name;
    /** A class below {@code dev.clarion.bench}. Its package names its binding. */
    final String workload;
    final List<String> options;
    private final boolean needsFfm;

    public Contender(String name, String workload) {
        this(name, workload, new ArrayList<>(), false);
    }

    private Contender(String name, String workload, List<String> options, boolean needsFfm) {
        this.name = name;
        this.workload = workload;
        this.options = options;
        this.needsFfm = needsFfm;
    }

    /** A copy under another name, with more options. */
    public Contender as(String otherName, String... more) {
        List<String> all = new ArrayList<>(options);
        all.addAll(Arrays.asList(more));
        return new Contender(otherName, workload, all, needsFfm);
    }

    public Contender withAgent(String otherName, String agentOptions) {
        return as(otherName, "-javaagent:clarion.jar" + agentOptions, "-Dbench.clarion=true");
    }

    public Contender withAgent() {
        return withAgent(name, "");
    }

    /** A copy that sits out on a JDK with only one way into Java. */
    public Contender whereFfmIs() {
        return new Contender(name, workload, options, true);
    }

    public boolean runsOn(Jdk jdk) {
        return !needsFfm || jdk.version >= FIRST_JDK_WITH_FFM;
    }

    public boolean hasAgent() {
        return options.contains("-Dbench.clarion=true");
    }
}
