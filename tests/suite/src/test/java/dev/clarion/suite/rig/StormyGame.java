package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clarion.Mailbox;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import java.util.concurrent.CountDownLatch;
import org.lwjgl.opencl.CLEventCallback;

/**
 * Ends, in the way that its first argument names, while eight threads of the scripted driver fire without pause,
 * and the driver joins them in {@code atexit}. A second argument names the driver's pose.
 */
public final class StormyGame {
    private StormyGame() {}

    public static void main(String[] arguments) {
        DriverThreads.joinAtExit();
        if (arguments.length > 1) Pose.valueOf(arguments[1]).take();
        CountDownLatch storming = new CountDownLatch(2000);
        Rig rig = new Rig(onError(text -> storming.countDown()));
        Mailbox mailbox = new Mailbox();
        CLEventCallback handler = onEvent(storming::countDown);
        DriverThreads steady = DriverThreads.persistent(6);
        DriverThreads passing = DriverThreads.fresh(2);
        steady.reportError(rig.context.getPointer(), "storm\0".getBytes(UTF_8), 20_000);
        Threads.start(() -> {
            while (true) {
                Markers.listenTo(rig.queue, 50, handler);
                Markers.each(rig.queue, 50, (marker, index) -> mailbox.onComplete(marker, (event, status) -> { }));
                passing.complete();
                passing.await();
                mailbox.drain();
            }
        });
        Await.latch(storming);
        Exit.valueOf(arguments[0]).take();
    }
}
