package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Rig.*;
import static org.lwjgl.opencl.CL10.*;

import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** The scripted driver's cheapest commands, for tests that need very many. */
public final class Markers {
    private Markers() {}

    public static CLEvent marker(CLCommandQueue queue) {
        return enqueue(queue, out -> clEnqueueMarker(queue, out));
    }

    /** Enqueues that many, hands each to the action, and releases it. */
    public static void each(CLCommandQueue queue, int count, ObjIntConsumer<CLEvent> action) {
        for (int index = 0; index < count; index++) {
            CLEvent marker = marker(queue);
            action.accept(marker, index);
            check(clReleaseEvent(marker));
        }
    }

    public static void listenTo(CLCommandQueue queue, int count, CLEventCallback handler) {
        each(queue, count, (marker, index) -> listen(marker, handler));
    }
}
