package dev.clarion;

import org.lwjgl.clarion.Wire;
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
        return describe(queue) != 0 && (describe(queue) & Wire.IS_IN_ORDER) == 0;
    }

    /**
     * Tells whether a queue's events have {@linkplain EventTimes times}.
     *
     * @param queue any queue
     * @return false also for null and for a queue that was released
     */
    public static boolean isProfilingEnabled(CLCommandQueue queue) {
        return (describe(queue) & Wire.IS_PROFILED) != 0;
    }

    private static long describe(CLCommandQueue queue) {
        if (queue == null) {
            return 0;
        }
        Halves.requireOpenCl();
        return ClarionEvents.describe(queue);
    }
}
