package dev.clarion.boot;

import java.lang.instrument.Instrumentation;

/** The jar's way in as an agent. The build marks this one class as Java 6's, so that an older JVM can still run it. */
public final class Agent {
    private Agent() {
    }

    /** {@code -javaagent:clarion.jar}. */
    public static void premain(String options, Instrumentation instrumentation) {
        start(options, instrumentation, false);
    }

    /** The jar has been attached to a running JVM. */
    public static void agentmain(String options, Instrumentation instrumentation) {
        start(options, instrumentation, true);
    }

    /** Whatever came out of here would abort the JVM. */
    private static void start(String options, Instrumentation instrumentation, boolean isLate) {
        try {
            Transformer.start(options, instrumentation, isLate);
        } catch (Throwable thrown) {
            System.err.println("Clarion: not installed, so the game runs on stock LWJGL: "
                    + (thrown instanceof UnsupportedClassVersionError
                            ? "it needs Java 8 or later, and this is Java " + System.getProperty("java.version")
                            : thrown));
        }
    }
}
