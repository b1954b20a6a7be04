package dev.clarion.bench.trial;

/**
 * Small kernels on a real driver, from the first enqueue until the game's thread has heard of each. The game looks
 * once a frame, and ends a batch in {@code clFinish}. A batch of one is a round trip, in which it keeps looking.
 */
public abstract class Frames extends Workload {
    public static final int QUEUES = Integer.getInteger("bench.queues", 1);
    private static final int KERNELS_PER_FRAME = Integer.getInteger("bench.frame", 64);
    /** Whether a kernel with no handler has an event. */
    private static final boolean PLAIN_HAS_EVENT = Boolean.getBoolean("bench.plainEvents");

    private int unheard;

    /** Enqueues a kernel that nobody hears of. */
    protected abstract void enqueuePlain(int queue, boolean hasEvent);

    /** Enqueues one whose handler calls {@link #hear}. */
    protected void enqueueWithHandler(int queue, int index) {
        throw new UnsupportedOperationException();
    }

    protected abstract void flushQueues();

    protected abstract void finishQueues();

    /** What a frame does for its handlers. It does not block. */
    protected void look() {
        throw new UnsupportedOperationException();
    }

    /** A mailbox's drain flushes by itself. */
    protected boolean looksFlush() {
        return false;
    }

    protected final void hear(int index, boolean rightArguments) {
        handled(index, rightArguments);
        unheard--;
    }

    @Override
    protected final void run() {
        boolean hasHandlers = hasHandlers();
        unheard = hasHandlers ? BATCH : 0;
        for (int i = 0; i < BATCH; i++) {
            if (hasHandlers) {
                enqueueWithHandler(i % QUEUES, i);
            } else {
                enqueuePlain(i % QUEUES, PLAIN_HAS_EVENT);
            }
            if ((i + 1) % KERNELS_PER_FRAME == 0 || i + 1 == BATCH) {
                endFrame(hasHandlers);
            }
        }
        if (BATCH > 1 || !hasHandlers) {
            finishQueues();
        }
        while (unheard > 0) {
            look();
            if (unheard > 0) {
                Thread.yield();
            }
        }
    }

    private void endFrame(boolean hasHandlers) {
        if (!hasHandlers || !looksFlush()) {
            flushQueues();
        }
        if (hasHandlers) {
            look();
        }
    }
}
