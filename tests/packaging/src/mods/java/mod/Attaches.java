package mod;

import java.lang.management.ManagementFactory;

/** Has another process attach the agent that the property {@code agent} names. */
public final class Attaches {
    private Attaches() {
    }

    public static void main(String[] arguments) throws Exception {
        String process = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
        String jcmd = System.getProperty("java.home") + "/bin/jcmd";
        new ProcessBuilder(jcmd, process, "JVMTI.agent_load", System.getProperty("agent")).start().waitFor();
    }
}
