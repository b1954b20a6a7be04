package org.lwjgl.clarion;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The reading end of a mailbox. Rust says where a batch of envelopes lies; this reads them in place and runs their
 * handlers; the next call to Rust frees them. The position is kept in fields, so a handler may drain in its turn.
 */
public final class Inbox {
    private static final long NOTHING = -1;
    private static final int FIELD = 0xFFFF;
    /** A thread that sleeps in Rust does not notice an interrupt, so it wakes this often to look. */
    private static final long LONGEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(50);

    /** If every handler drains, the nesting would be as deep as the backlog. Below this, the outer drains go on. */
    private static final int DEEPEST_DRAIN = 8;

    public final int id = Native.openMailbox();

    private final ReentrantLock reader = new ReentrantLock();
    /** No more mail can arrive. */
    private volatile boolean closed;

    // All guarded by the lock.
    private boolean freed;
    private LongBuffer[] rings = new LongBuffer[0];
    private int[] serials = new int[0];
    private LongBuffer ring;
    private int first;
    private int next;
    private int end;
    private boolean observed;
    private long running = NOTHING;

    /** Runs what has arrived; if {@code timed}, only until {@code System.nanoTime()} passes the deadline. */
    public int drain(boolean timed, long deadline) {
        return Native.hasMail(id) && reader.tryLock() ? drainAndUnlock(timed, deadline) : 0;
    }

    public int awaitAndDrain(long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        for (long left = nanos; !closed; left = deadline - System.nanoTime()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            int ran = Native.hasMail(id) && reader.tryLock(left, TimeUnit.NANOSECONDS) ? drainAndUnlock(false, 0) : 0;
            if (ran > 0 || left <= 0 || reader.getHoldCount() >= DEEPEST_DRAIN) {
                return ran;
            }
            Native.sleep(id, Math.max(0, Math.min(deadline - System.nanoTime(), LONGEST_SLEEP)));
        }
        return 0;
    }

    /** False if the mailbox has closed. */
    public boolean post(Runnable task) {
        long token = Tokens.take();
        Slots.put(token, task, null);
        return Native.postTask(id, token);
    }

    /** To be called once. */
    public void close() {
        Native.closeMailbox(id);
        closed = true;
        finishClosing();
    }

    private int drainAndUnlock(boolean timed, long deadline) {
        try {
            return freed ? 0 : runArrived(timed, deadline);
        } finally {
            reader.unlock();
            if (closed) {
                finishClosing();
            }
        }
    }

    /** If another thread is draining, that one comes here when it is done. */
    private void finishClosing() {
        if (!reader.tryLock()) {
            return;
        }
        try {
            if (!freed) {
                runArrived(false, 0);
                freed = reader.getHoldCount() == 1;
                if (freed) {
                    Native.freeMailbox(id);
                }
            }
        } finally {
            reader.unlock();
        }
    }

    private int runArrived(boolean timed, long deadline) {
        if (reader.getHoldCount() > DEEPEST_DRAIN) {
            return 0;
        }
        if (running != NOTHING) {
            // Called from a handler, whose event must outlive the batch that is about to be freed.
            Native.pin(running);
            running = NOTHING;
        }
        long began = Labels.tracing ? Native.now() : 0;
        int ran = 0;
        for (int step = Wire.START_DRAIN; collect(step);) {
            step = Wire.CONTINUE_DRAIN;
            while (next < end && step != Wire.STOP_DRAIN) {
                run(ring.get(next++));
                ran++;
                if (timed && System.nanoTime() - deadline >= 0) {
                    step = Wire.STOP_DRAIN;
                }
            }
        }
        if (began != 0 && ran > 0) {
            Native.drained(began, ran);
        }
        return ran;
    }

    private void run(long envelope) {
        if (((int) envelope & Wire.HAND_BACK) != 0) {
            Native.deliver(envelope);
            return;
        }
        running = envelope;
        long began = observed ? Native.entering(envelope) : 0;
        int result = Dispatch.eventCaught(envelope);
        if (began != 0 || (result & Wire.THREW) != 0) {
            Native.left(envelope, began, result);
        }
        boolean wasPinned = running == NOTHING;
        running = NOTHING;
        if (wasPinned) {
            Native.unpin(envelope);
        }
    }

    /** Frees what ran, and turns to the next batch. False if there is none. */
    private boolean collect(int step) {
        int ran = next - first;
        first = 0;
        next = 0;
        end = 0;
        long batch = Native.collect(id, ran, step);
        if (batch == 0) {
            return false;
        }
        ring = ring((int) (batch >>> 32) & FIELD, (int) (batch >>> 48));
        observed = (batch & Wire.OBSERVED) != 0;
        first = (int) batch >>> 16;
        next = first;
        end = first + ((int) batch & (Wire.OBSERVED - 1));
        return true;
    }

    private LongBuffer ring(int lane, int serial) {
        if (lane >= rings.length) {
            serials = Arrays.copyOf(serials, 2 * lane + 1);
            rings = Arrays.copyOf(rings, 2 * lane + 1);
        }
        if (rings[lane] == null || serials[lane] != serial) {
            rings[lane] = Tickets.longs(Native.ring(id));
            serials[lane] = serial;
        }
        return rings[lane];
    }
}
