package org.lwjgl.clarion;

import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the buffers of one queue's non-blocking transfers reachable. Rust numbers each transfer, and tells how far the
 * queue has got whenever the game learns that. So that a game which never waits holds little, some transfers are
 * <b>watched</b>: the driver calls back when they end.
 */
public final class HostMemory {
    /** A transfer is watched once buffers of this weight have come since the last one that was. */
    private static final long FRESH_BYTES = 256 << 10;
    /** Or once buffers of this weight, reused ones too, wait for a transfer that is not watched. */
    private static final long WAITING_BYTES = Math.max(FRESH_BYTES, DirectMemory.LIMIT / 128);
    /** While the queues that the game holds have more than this, one is flushed before it takes another buffer. */
    private static final long FLUSHING_BYTES = DirectMemory.LIMIT / 4;
    /** About what a buffer's objects take on the heap. */
    private static final long OVERHEAD = 128;
    private static final int MOST_SPARES = 1 << 12;
    private static final AtomicLong BYTES_OF_ALL = new AtomicLong();
    /** Stands for a watched transfer that ended before it was added. */
    private static final Held ENDED = new Held();

    private final long queue;
    private final boolean isInOrder;
    /** Of its context: how many of a queue's first transfers are all watched. */
    private final AtomicLong watchedAtFirst;
    /** Keeps this reachable, until it is released and empty or its context has ended. */
    private final long token;

    /** A buffer that weighs less needs no watching. Racing threads may each use up the same room. */
    private volatile long room;

    // Guarded by this object's monitor.
    private final Map<Buffer, Held> byOwner = new IdentityHashMap<>();
    /** Both ends of a ring, in the order of the buffers' last transfers. */
    private final Held ends = new Held();
    private final Queue<Held> spares = new ArrayDeque<>();
    /** Without order, one transfer vouches for no other. These are the watched ones, by their numbers. */
    private final TreeMap<Long, Held> watched = new TreeMap<>();
    private long transfers;
    private long reached;
    private long strandedAfter = Long.MAX_VALUE;
    /** The last transfer that was watched, where that vouches for those before it. */
    private long covered;
    private long bytes;
    private long freshBytes;
    private long waitingBytes;
    private boolean isReleased;

    /** The game must hold the queue. */
    public HostMemory(long queue, long context, AtomicLong watchedAtFirst) {
        this.queue = queue;
        this.watchedAtFirst = watchedAtFirst;
        isInOrder = (Native.describeQueue(queue) & Wire.IS_IN_ORDER) != 0;
        token = Slots.parkWithContext(this, context);
        Native.keepTransfers(queue, token);
    }

    /** Comes just before a transfer. */
    public void expect(Buffer host, boolean hasEvent) {
        Buffer owner = DirectMemory.owner(host);
        if (weight(owner) < room && BYTES_OF_ALL.get() <= FLUSHING_BYTES) {
            return;
        }
        boolean isFresh;
        boolean isWatched;
        synchronized (this) {
            Held held = byOwner.get(owner);
            isFresh = held == null;
            isWatched = transfers < watchedAtFirst.get() || needsWatch(held, weight(owner), hasEvent);
        }
        if (isFresh && BYTES_OF_ALL.get() > FLUSHING_BYTES) {
            Native.flush(queue);
        }
        if (isWatched) {
            Native.watchNextTransfer();
        }
    }

    /** Comes just after one that the driver has accepted. The event is 0 if the game asked for none. */
    public void add(Buffer host, long event) {
        long number = Native.numberTransfer(queue, event);
        add(host, DirectMemory.owner(host), Math.abs(number), number < 0);
    }

    /** Comes when the game gives up its last reference to the queue. */
    public void release() {
        synchronized (this) {
            isReleased = true;
            BYTES_OF_ALL.addAndGet(-bytes);
            // No news will come of these. Later queues may be used in the same way, and must not all leave some.
            if (waitingBytes > 0) {
                watchedAtFirst.set(Math.max(watchedAtFirst.get(), 2 * transfers));
            }
        }
        tidy(false);
    }

    /** Rust's news, which is one of three operations of {@link Wire}. */
    void hear(int news, long number) {
        tidy(letGo(news, number));
    }

    private boolean needsWatch(Held held, long weight, boolean hasEvent) {
        if (held != null && isWaiting(held)) {
            return false;
        } else if (!isInOrder) {
            return hasEvent || waitingBytes + weight >= FRESH_BYTES;
        }
        return held == null && freshBytes + weight >= FRESH_BYTES || waitingBytes + weight >= WAITING_BYTES;
    }

    /** Whether only the game's own waiting can free it. */
    private boolean isWaiting(Held held) {
        return held.lastUnwatched > Math.max(covered, reached);
    }

    private synchronized void add(Buffer host, Buffer owner, long number, boolean isWatched) {
        transfers++;
        keep(host, owner, number, isWatched);
        noteRoom();
    }

    private void noteRoom() {
        boolean isAllWatched = !isInOrder || transfers < watchedAtFirst.get();
        long left = isAllWatched ? 0 : Math.min(FRESH_BYTES - freshBytes, WAITING_BYTES - waitingBytes);
        if (left != room) {
            room = left;
        }
    }

    private void keep(Buffer host, Buffer owner, long number, boolean isWatched) {
        if (number <= reached || number > strandedAfter || !watched.isEmpty() && watched.remove(number) == ENDED) {
            return;
        }
        Held held = byOwner.get(owner);
        if (held == null) {
            held = hold(owner, number);
        }
        if (held.view != host) {
            held.view = host;
        }
        if (number > held.last) {
            held.moveTo(number, ends);
        }
        if (!isWatched) {
            waitingBytes += isWaiting(held) || number <= covered ? 0 : weight(owner);
            held.lastUnwatched = Math.max(held.lastUnwatched, number);
        } else if (isInOrder) {
            covered = Math.max(covered, number);
            freshBytes = 0;
            waitingBytes = 0;
        } else {
            watched.put(number, held);
            held.watchedCount++;
        }
    }

    private Held hold(Buffer owner, long number) {
        Held held = spares.isEmpty() ? new Held() : spares.remove();
        held.begin(owner, number, DirectMemory.era());
        held.moveTo(number, ends);
        byOwner.put(owner, held);
        freshBytes += weight(owner);
        count(weight(owner));
        return held;
    }

    /** Returns whether a buffer has been let go that was held through a collection. */
    private synchronized boolean letGo(int news, long number) {
        boolean hasSurvivor = false;
        if (news == Wire.ALL_ENDED_UP_TO) {
            hasSurvivor = letGoUpTo(number);
        } else if (news == Wire.ONE_ENDED && number > reached) {
            hasSurvivor = isInOrder ? letGoOfFailed(number) : letGoOfOne(number);
        } else if (news == Wire.STRANDED_AFTER) {
            strandedAfter = Math.min(strandedAfter, number);
            for (Held held = ends.earlier, next; held != ends && held.last > number; held = next) {
                next = held.earlier;
                held.last = Math.min(held.last, number);
                hasSurvivor |= (held.first > number || held.last <= reached) && drop(held);
            }
        }
        noteRoom();
        return hasSurvivor;
    }

    private boolean letGoUpTo(long number) {
        boolean hasSurvivor = false;
        while (!watched.isEmpty() && watched.firstKey() <= number) {
            watched.pollFirstEntry().getValue().watchedCount--;
        }
        while (ends.later != ends && ends.later.last <= number) {
            Held held = ends.later;
            hasSurvivor |= drop(held);
            keepAsSpare(held);
        }
        reached = Math.max(reached, number);
        return hasSurvivor;
    }

    /** In order, only a failure comes by itself. A buffer that has other transfers waits for those. */
    private boolean letGoOfFailed(long number) {
        Held held = ends.later;
        while (held != ends && held.last < number) {
            held = held.later;
        }
        if (held == ends) {
            watched.put(number, ENDED);
        }
        return held.first == number && held.last == number && drop(held);
    }

    private boolean letGoOfOne(long number) {
        Held held = watched.remove(number);
        if (held == null) {
            watched.put(number, ENDED);
            return false;
        }
        return --held.watchedCount == 0 && !isWaiting(held) && drop(held);
    }

    /** True if the buffer has survived a collection. */
    private boolean drop(Held held) {
        Buffer owner = held.owner;
        if (owner == null) {
            return false;
        }
        byOwner.remove(owner);
        held.unlink();
        held.owner = null;
        held.view = null;
        count(-weight(owner));
        if (isWaiting(held)) {
            waitingBytes = Math.max(0, waitingBytes - weight(owner));
            freshBytes = Math.min(freshBytes, waitingBytes);
        }
        boolean isSurvivor = held.era != DirectMemory.era();
        if (isSurvivor) {
            DirectMemory.noteSurvivor(owner);
        }
        return isSurvivor;
    }

    private void keepAsSpare(Held held) {
        if (spares.size() < MOST_SPARES) {
            spares.add(held);
        }
    }

    private void count(long weight) {
        bytes += weight;
        if (!isReleased) {
            BYTES_OF_ALL.addAndGet(weight);
        }
    }

    private void tidy(boolean hasSurvivor) {
        if (hasSurvivor) {
            DirectMemory.collectIfDue();
        }
        if (isDone()) {
            Native.cancel(token);
        }
    }

    private synchronized boolean isDone() {
        return isReleased && ends.later == ends;
    }

    private static long weight(Buffer owner) {
        return DirectMemory.bytes(owner) + OVERHEAD;
    }

    /**
     * One buffer, and the numbers of its transfers. Its links change with no call in between, since a stack overflow
     * would leave a collection of the JDK's half changed.
     */
    private static final class Held {
        Held earlier = this;
        Held later = this;
        /** Null once it has been let go. */
        Buffer owner;
        /** What the game passed last, in case it ties the memory to that object. */
        Buffer view;
        int era;
        long first;
        long last;
        long lastUnwatched;
        int watchedCount;

        void begin(Buffer buffer, long number, int presentEra) {
            owner = buffer;
            era = presentEra;
            first = number;
            lastUnwatched = 0;
            watchedCount = 0;
        }

        /** Racing threads may bring their numbers out of order. */
        void moveTo(long number, Held ends) {
            unlink();
            Held before = ends.earlier;
            while (before != ends && before.last > number) {
                before = before.earlier;
            }
            last = number;
            earlier = before;
            later = before.later;
            later.earlier = this;
            before.later = this;
        }

        void unlink() {
            earlier.later = later;
            later.earlier = earlier;
            earlier = this;
            later = this;
        }
    }
}
