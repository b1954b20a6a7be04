package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.lwjgl.opencl.CL10.*;

import java.util.concurrent.CountDownLatch;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Ends, in the way that its argument names, while thousands of callbacks are arriving. */
public final class BusyGame {
    private BusyGame() {}

    public static void main(String[] arguments) {
        Rig rig = new Rig();
        CountDownLatch started = new CountDownLatch(1);
        CLEventCallback handler = onEvent((event, status) -> {
            started.countDown();
            clReleaseEvent(event);
        });
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 3000; i++) listen(rig.upload(i == 0 ? gate : null), handler);
        rig.openAndFlush(gate);
        Await.latch(started);
        Exit.valueOf(arguments[0]).take();
    }
}
