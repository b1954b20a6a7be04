package dev.clarion;

import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.ClarionEvents;

/** Questions about a command queue. */
public final class Queues {
    private Queues() {
    }

    /**
     * Tells whether a queue may run its commands out of order.
     *
     * @param queue any queue
     * @return false also for null and for a queue that was released
     */
    public static boolean isOutOfOrder(CLCommandQueue queue) {
        return has(queue, CL10.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    }

    /**
     * Tells whether a queue's events have {@linkplain EventTimes times}.
     *
     * @param queue any queue
     * @return false also for null and for a queue that was released
     */
    public static boolean isProfilingEnabled(CLCommandQueue queue) {
        return has(queue, CL10.CL_QUEUE_PROFILING_ENABLE);
    }

    private static boolean has(CLCommandQueue queue, int property) {
        if (queue == null) {
            return false;
        }
        Halves.requireOpenCl();
        return ClarionEvents.has(queue, property);
    }
}
