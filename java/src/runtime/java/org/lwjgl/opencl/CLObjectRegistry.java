package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Source;
import org.lwjgl.clarion.Tracked;

/**
 * Stands in for LWJGL's class, which handlers on other threads corrupt, and whose hash leaves most buckets empty. This
 * one is an open-addressed table that is changed under its lock. Stock objects have no room for what Clarion must know
 * of them, so that is kept here too.
 */
class CLObjectRegistry<T extends CLObjectChild<?>> {
    private static final int FIRST_CAPACITY = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** For a registry of events, once asked for: their queue, or their context. */
    Source source;
    /** For a context's registry of events: the number by which Rust knows the context, from its first child on. */
    private int contextSerial;
    /** Likewise: the mailbox that its stock handlers go to, or null. */
    volatile Inbox route;

    /** Never more than half full. */
    private volatile Tracked[] entries = new Tracked[FIRST_CAPACITY];
    private int size;
    private long newest;
    private long newestOrder;
    /** The queue that events were announced for, or null. */
    private CLCommandQueue announcer;
    /** The last such event, or 0. Earlier ones that are still to be looked up are kept in Rust, off the Java heap. */
    private long announced;
    private long announcedOrder;
    /** The order of the announced event that is being looked up, or 0. */
    private long claimedOrder;

    CLObjectRegistry() {
    }

    /** The first call for a context must come while the game holds it. */
    static int serialOf(CLContext context) {
        CLObjectRegistry<CLEvent> registry = context.getCLEventRegistry();
        // A context that could not be created has no registry.
        if (registry != null && registry.contextSerial == 0) {
            registry.contextSerial = Native.contextSerial(context.getPointerUnsafe());
        }
        return registry == null ? 0 : registry.contextSerial;
    }

    final synchronized boolean isEmpty() {
        return size == 0;
    }

    @SuppressWarnings("unchecked")
    final T getObject(long address) {
        Tracked entry = entryAt(address);
        return entry == null ? null : (T) entry.object;
    }

    final boolean hasObject(long address) {
        return entryAt(address) != null;
    }

    /** Null if the object has been released. */
    final Tracked tracked(T object) {
        Tracked entry = object.isValid() ? entryAt(object.getPointerUnsafe()) : null;
        return entry != null && entry.object == object ? entry : null;
    }

    /** Whether no object has been registered or announced after it. Only a hint if other threads register. */
    final boolean isNewest(T object) {
        return newest == object.getPointerUnsafe();
    }

    /** A snapshot, since LWJGL releases the objects while it iterates. */
    @SuppressWarnings("unchecked")
    final synchronized Iterable<FastLongMap.Entry<T>> getAll() {
        List<FastLongMap.Entry<T>> all = new ArrayList<>(size);
        for (Tracked entry : entries) {
            if (entry != null) {
                all.add(new FastLongMap.Entry<>(entry.address, (T) entry.object, null));
            }
        }
        return all;
    }

    synchronized void registerObject(T object) {
        if (newestOrder == 0 && object.getParent() instanceof CLContext) {
            serialOf((CLContext) object.getParent());
        }
        if (2 * size >= entries.length) {
            grow();
        }
        long address = object.getPointerUnsafe();
        Tracked[] table = entries;
        int place = find(table, address);
        if (table[place] == null) {
            size++;
        }
        table[place] = new Tracked(object, address, claimedOrder != 0 ? claimedOrder : noteNewest(address));
    }

    /** Makes the address of a queue's event known. Until it is looked up, it stays out of {@link #getAll}. */
    final synchronized void announce(long address, CLCommandQueue queue) {
        if (announced != 0) {
            long context = queue.getParent().getPointerUnsafe();
            Native.addUnclaimedEvent(context, queue.getPointerUnsafe(), announced, announcedOrder);
        }
        announcer = queue;
        announced = address;
        announcedOrder = noteNewest(address);
    }

    /** The driver may have reused the address already, so only this very object is removed. */
    synchronized void unregisterObject(T object) {
        Tracked[] table = entries;
        int gap = find(table, object.getPointerUnsafe());
        if (table[gap] == null || table[gap].object != object) {
            return;
        }
        int mask = table.length - 1;
        for (int place = (gap + 1) & mask; table[place] != null; place = (place + 1) & mask) {
            // An entry moves back into the gap unless that lies before its home.
            if (((place - hash(table[place].address)) & mask) >= ((place - gap) & mask)) {
                table[gap] = table[place];
                gap = place;
            }
        }
        table[gap] = null;
        size--;
    }

    private long noteNewest(long address) {
        newest = address;
        newestOrder = Tracked.orderAfter(newestOrder);
        return newestOrder;
    }

    /** A find needs no lock. A miss does, since the entry may just have been moving. */
    private Tracked entryAt(long address) {
        Tracked[] table = entries;
        Tracked found = table[find(table, address)];
        return found != null && found.address == address ? found : entryOrClaim(address);
    }

    private synchronized Tracked entryOrClaim(long address) {
        if (address == announced && address != 0) {
            announced = 0;
            claimedOrder = announcedOrder;
        } else if (announcer != null) {
            long context = announcer.getParent().getPointerUnsafe();
            claimedOrder = Native.claimEvent(context, announcer.getPointerUnsafe(), address);
        }
        try {
            if (claimedOrder != 0) {
                // It registers itself.
                new CLEvent(address, announcer);
            }
        } finally {
            claimedOrder = 0;
        }
        return entries[find(entries, address)];
    }

    private void grow() {
        Tracked[] roomier = new Tracked[2 * entries.length];
        for (Tracked entry : entries) {
            if (entry != null) {
                roomier[find(roomier, entry.address)] = entry;
            }
        }
        entries = roomier;
    }

    /** Where the address is, or else the free place where it belongs. */
    private static int find(Tracked[] table, long address) {
        for (int place = hash(address);; place++) {
            Tracked entry = table[place & (table.length - 1)];
            if (entry == null || entry.address == address) {
                return place & (table.length - 1);
            }
        }
    }

    private static int hash(long address) {
        return (int) (address * GOLDEN_RATIO >>> 32);
    }
}
