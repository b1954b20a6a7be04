package dev.clarion;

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
        return isQueue(queue) && ClarionEvents.isOutOfOrder(queue);
    }

    /**
     * Tells whether a queue's events have {@linkplain EventTimes times}.
     *
     * @param queue any queue
     * @return false also for null and for a queue that was released
     */
    public static boolean isProfilingEnabled(CLCommandQueue queue) {
        return isQueue(queue) && ClarionEvents.isProfiled(queue);
    }

    private static boolean isQueue(CLCommandQueue queue) {
        if (queue != null) {
            Halves.requireOpenCl();
        }
        return queue != null;
    }
}
