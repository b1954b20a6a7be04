package game;

import java.util.TreeSet;
import org.lwjgl.Sys;

/** Uses LWJGL but not OpenCL, and lists its threads. */
public final class QuietGame {
    private QuietGame() {
    }

    public static void main(String[] arguments) {
        System.out.println("LWJGL " + Sys.getVersion());
        TreeSet<String> threads = new TreeSet<>();
        Thread.getAllStackTraces().keySet().forEach(thread -> threads.add(thread.getName()));
        System.out.println(threads);
    }
}
