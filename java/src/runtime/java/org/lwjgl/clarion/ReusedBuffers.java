package org.lwjgl.clarion;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The small buffers that a game passes to one queue again and again. Asking after each of those transfers would add
 * half to its cost. So they are kept together, until {@code clFinish} has returned or a marker behind them has ended.
 */
final class ReusedBuffers {
    /** In bytes. Further buffers are asked after one by one, so that little is held longer than it is needed. */
    private static final long MOST_WEIGHT = 1 << 20;
    /** What each buffer counts as, beside its size. */
    private static final long OWN_WEIGHT = 256;
    /** A game that calls {@code clFinish} in each frame never gets a marker. */
    private static final int ROUNDS_BEFORE_MARKER = 5;
    /** How long a queue's release waits for the marker, which must not be what keeps the context alive. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    /** A buffer that is filled, read back and dropped is not one that the game keeps. */
    private static final int SIGHTINGS = 8;
    /** Pairs of a recent buffer's identity hash and how often it was seen. Only hints, so threads may race on them. */
    private static final int[] SEEN = new int[2 * 4096];

    private final Source source;

    // Guarded by the lock.
    private Map<Buffer, Buffer> unmarked = new IdentityHashMap<>();
    private Map<Buffer, Buffer> marked = new IdentityHashMap<>();
    private long weight;
    private int rounds;
    /** Rises with each transfer. */
    private volatile long version;

    // Changed under this object's monitor.
    /** The event of the marker that is behind the marked ones, or 0. */
    private volatile long marker;
    private boolean isClosed;

    ReusedBuffers(Source source) {
        this.source = source;
    }

    /** Whether the buffer belongs here. It counts as seen from now on. */
    boolean wants(Buffer buffer) {
        int hash = System.identityHashCode(buffer);
        int place = 2 * hash & (SEEN.length - 1);
        if (SEEN[place] != hash || SEEN[place + 1] < SIGHTINGS) {
            SEEN[place + 1] = SEEN[place] == hash ? SEEN[place + 1] + 1 : 1;
            SEEN[place] = hash;
            return false;
        }
        BriefLock.lock();
        try {
            return weight + weightOf(buffer) <= MOST_WEIGHT || unmarked.containsKey(buffer);
        } finally {
            BriefLock.unlock();
        }
    }

    /** Under the lock, after the transfer has been enqueued. */
    void add(Buffer buffer) {
        version++;
        if (!unmarked.containsKey(buffer)) {
            unmarked.put(buffer, buffer);
            weight += weightOf(buffer);
        }
    }

    long version() {
        return version;
    }

    /** The queue has finished all that it had at this version. */
    void finished(long then) {
        BriefLock.lock();
        if (version == then && holdsAny()) {
            unmarked.clear();
            marked.clear();
            weight = 0;
            rounds = 0;
        }
        BriefLock.unlock();
    }

    /** Under the lock. */
    boolean isEmpty() {
        return marker == 0 && !holdsAny();
    }

    /** One round of the sweeper's. */
    synchronized void advance(boolean isUrgent) {
        if (hasPendingMarker() || isClosed) {
            return;
        }
        BriefLock.lock();
        rounds = holdsAny() ? rounds + 1 : 0;
        boolean isDue = rounds > (isUrgent ? 0 : ROUNDS_BEFORE_MARKER);
        BriefLock.unlock();
        if (isDue) {
            mark();
        }
    }

    /** The game is releasing the queue, so this is the last chance for a marker. */
    synchronized void close(boolean withContext) {
        isClosed = true;
        dropMarker();
        BriefLock.lock();
        boolean holdsAny = holdsAny();
        BriefLock.unlock();
        if (holdsAny && (withContext || !mark())) {
            keepUntilContextEnds();
        }
        for (long start = System.nanoTime(); hasPendingMarker() && System.nanoTime() - start < PATIENCE_NANOS;) {
            Thread.yield();
        }
    }

    private static long weightOf(Buffer buffer) {
        boolean isWide = buffer instanceof LongBuffer || buffer instanceof DoubleBuffer;
        int element = buffer instanceof ByteBuffer ? 1 : isWide ? Long.BYTES : Integer.BYTES;
        return OWN_WEIGHT + (long) buffer.capacity() * element;
    }

    private boolean holdsAny() {
        return !unmarked.isEmpty() || !marked.isEmpty();
    }

    private boolean mark() {
        BriefLock.lock();
        try {
            if (marked.isEmpty()) {
                Map<Buffer, Buffer> empty = marked;
                marked = unmarked;
                unmarked = empty;
                weight = 0;
            } else if (!unmarked.isEmpty()) {
                // The weight stays, or a queue that takes no marker would let them pile up.
                marked.putAll(unmarked);
                unmarked.clear();
            }
            rounds = 0;
        } finally {
            BriefLock.unlock();
        }
        marker = Native.mark(source.queue, source.queueSerial);
        return marker != 0;
    }

    /** Lets go of the marked buffers if their marker has succeeded. One that failed may have ended out of turn. */
    private boolean hasPendingMarker() {
        if (marker == 0) {
            return false;
        }
        int status = Native.askStatus(source.contextSerial, marker);
        if (status > 0) {
            return true;
        } else if (status == 0) {
            BriefLock.lock();
            marked.clear();
            weight = unmarked.isEmpty() ? 0 : weight;
            BriefLock.unlock();
        } else if (isClosed) {
            keepUntilContextEnds();
        }
        dropMarker();
        return false;
    }

    private void dropMarker() {
        long event = marker;
        if (event != 0) {
            marker = 0;
            BriefLock.lock();
            Leftovers leftovers;
            try {
                leftovers = Leftovers.addEvent(null, event);
            } finally {
                BriefLock.unlock();
            }
            Leftovers.settle(leftovers);
        }
    }

    private void keepUntilContextEnds() {
        Object[] buffers;
        BriefLock.lock();
        try {
            marked.putAll(unmarked);
            buffers = marked.keySet().toArray();
            marked.clear();
            unmarked.clear();
        } finally {
            BriefLock.unlock();
        }
        Slots.parkWithContext(buffers, source.context);
    }
}
