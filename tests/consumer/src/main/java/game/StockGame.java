package game;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Knows nothing of Clarion. Says which thread ran its callback, and which of Clarion's libraries are mapped. */
public final class StockGame {
    private StockGame() {
    }

    public static void main(String[] arguments) throws Exception {
        CompletableFuture<String> heard = new CompletableFuture<>();
        Uploads.run(upload -> CL11.clSetEventCallback(upload, CL10.CL_COMPLETE, new CLEventCallback() {
            @Override
            protected void handleMessage(CLEvent event, int status) {
                Thread thread = Thread.currentThread();
                boolean seesGame = thread.getContextClassLoader() == StockGame.class.getClassLoader();
                heard.complete("callback with status " + status + " on " + thread.getName()
                        + (seesGame ? ", with the game's loader" : ""));
            }
        }));
        System.out.println(heard.get(1, TimeUnit.MINUTES));
        Files.readAllLines(Paths.get("/proc/self/maps")).stream()
                .filter(line -> line.matches(".* r-xp .*/[^/]*clarion[^/]*\\.so"))
                .map(line -> "library " + line.substring(line.indexOf('/')))
                .distinct()
                .forEach(System.out::println);
    }
}
