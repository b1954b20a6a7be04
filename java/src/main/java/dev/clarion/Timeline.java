package dev.clarion;

import java.util.Objects;
import org.lwjgl.clarion.Control;
import org.lwjgl.clarion.Native;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.ClarionEvents;

/** Lets a game put its own names and frames on the {@linkplain Clarion#startTrace timeline}. Safe from any thread. */
public final class Timeline {
    private Timeline() {
    }

    /**
     * Names a queue's track, in the trace that is being written and in later ones.
     *
     * @param queue the queue
     * @param name any text
     * @throws IllegalArgumentException if the queue was released
     */
    public static void nameQueue(CLCommandQueue queue, String name) {
        Objects.requireNonNull(name, "name");
        if (!queue.isValid()) {
            throw new IllegalArgumentException("The queue has been released: " + queue);
        }
        Halves.requireOpenCl();
        int serial = (int) (ClarionEvents.describe(queue) >>> Integer.SIZE);
        Native.nameQueue(serial, name);
    }

    /** Ends one frame and begins the next. While no trace is being written, this only reads a flag. */
    public static void markFrame() {
        Halves.requireRuntime();
        Control.markFrame();
    }
}
