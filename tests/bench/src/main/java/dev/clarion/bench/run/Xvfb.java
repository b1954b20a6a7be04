package dev.clarion.bench.run;

import java.io.IOException;
import java.util.Scanner;

/** One X server for all trials, started when the first needs it. */
final class Xvfb {
    private static final String COMMAND = "Xvfb -displayfd 1 -screen 0 640x480x24 -noreset -nolisten tcp";

    private static String display;

    private Xvfb() {}

    static String display() throws IOException {
        if (display == null) {
            Process server = new ProcessBuilder(COMMAND.split(" ")).start();
            Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
            display = ":" + new Scanner(server.getInputStream(), "US-ASCII").nextLine();
        }
        return display;
    }
}
