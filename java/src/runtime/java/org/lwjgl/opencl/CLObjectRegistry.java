package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;
import org.lwjgl.clarion.Native;

/**
 * Stands in for LWJGL's class, which handlers on other threads corrupt, and whose hash leaves most buckets empty. This
 * one is an open-addressed table that is changed under its lock, and makes no garbage.
 */
class CLObjectRegistry<T extends CLObjectChild<?>> {
    private static final int FIRST_CAPACITY = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** For a queue's registry, once asked for: a stock queue has no field to keep them in, and they never change. */
    int queueProperties = -1;
    /** For a context's registry of events: the number by which Rust knows the context. */
    int contextSerial;

    /** Never more than half full. */
    private volatile Object[] objects = new Object[FIRST_CAPACITY];
    private int size;
    private long newest;
    /** The queue that events were announced for, or null. */
    private CLCommandQueue announcer;
    /** The last such event, or 0. Earlier ones that are still to be looked up are kept in Rust, off the Java heap. */
    private long announced;

    CLObjectRegistry() {
    }

    final synchronized boolean isEmpty() {
        return size == 0;
    }

    /** A find needs no lock. A miss does, since the object may just have been moving. */
    @SuppressWarnings("unchecked")
    final T getObject(long address) {
        Object[] table = objects;
        Object found = table[find(table, address)];
        if (found != null && address(found) == address) {
            return (T) found;
        }
        synchronized (this) {
            if (claim(address)) {
                long before = newest;
                // It registers itself.
                new CLEvent(address, announcer);
                newest = before;
            }
            return (T) objects[find(objects, address)];
        }
    }

    final boolean hasObject(long address) {
        return getObject(address) != null;
    }

    /** Whether no object has been registered or announced after it. Only a hint if other threads register. */
    final boolean isNewest(T object) {
        return newest == address(object);
    }

    /** A snapshot, since LWJGL releases the objects while it iterates. */
    @SuppressWarnings("unchecked")
    final synchronized Iterable<FastLongMap.Entry<T>> getAll() {
        List<FastLongMap.Entry<T>> all = new ArrayList<>(size);
        for (Object object : objects) {
            if (object != null) {
                all.add(new FastLongMap.Entry<>(address(object), (T) object, null));
            }
        }
        return all;
    }

    synchronized void registerObject(T object) {
        if (2 * size >= objects.length) {
            grow();
        }
        Object[] table = objects;
        int place = find(table, address(object));
        if (table[place] == null) {
            size++;
        }
        table[place] = object;
        newest = address(object);
    }

    /** Makes the address of a queue's event known. Until it is looked up, it stays out of {@link #getAll}. */
    final synchronized void announce(long address, CLCommandQueue queue) {
        if (announced != 0) {
            Native.addUnclaimedEvent(queue.getParent().getPointerUnsafe(), queue.getPointerUnsafe(), announced);
        }
        announcer = queue;
        announced = address;
        newest = address;
    }

    /** The driver may have reused the address already, so only this very object is removed. */
    synchronized void unregisterObject(T object) {
        Object[] table = objects;
        int gap = find(table, address(object));
        if (table[gap] != object) {
            return;
        }
        int mask = table.length - 1;
        for (int place = (gap + 1) & mask; table[place] != null; place = (place + 1) & mask) {
            // An entry moves back into the gap unless that lies before its home.
            if (((place - hash(address(table[place]))) & mask) >= ((place - gap) & mask)) {
                table[gap] = table[place];
                gap = place;
            }
        }
        table[gap] = null;
        size--;
    }

    private boolean claim(long address) {
        if (address == announced) {
            announced = 0;
            return address != 0;
        }
        return announcer != null
                && Native.claimEvent(announcer.getParent().getPointerUnsafe(), announcer.getPointerUnsafe(), address);
    }

    private void grow() {
        Object[] roomier = new Object[2 * objects.length];
        for (Object object : objects) {
            if (object != null) {
                roomier[find(roomier, address(object))] = object;
            }
        }
        objects = roomier;
    }

    /** Where the address is, or else the free place where it belongs. */
    private static int find(Object[] table, long address) {
        for (int place = hash(address);; place++) {
            Object object = table[place & (table.length - 1)];
            if (object == null || address(object) == address) {
                return place & (table.length - 1);
            }
        }
    }

    private static int hash(long address) {
        return (int) (address * GOLDEN_RATIO >>> 32);
    }

    private static long address(Object object) {
        return ((CLObject) object).getPointerUnsafe();
    }
}
