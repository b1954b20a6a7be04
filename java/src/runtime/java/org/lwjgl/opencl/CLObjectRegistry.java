package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;

/**
 * Stands in for LWJGL's class, which handlers on other threads corrupt, and whose hash leaves most buckets empty. This
 * one is an open-addressed table under a lock, and makes no garbage.
 */
class CLObjectRegistry<T extends CLObjectChild<?>> {
    private static final int FIRST_CAPACITY = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** 0 marks a free place; no valid object has that address. */
    private long[] addresses = new long[FIRST_CAPACITY];
    private Object[] objects = new Object[FIRST_CAPACITY];
    private int size;

    CLObjectRegistry() {
    }

    final synchronized boolean isEmpty() {
        return size == 0;
    }

    @SuppressWarnings("unchecked")
    final synchronized T getObject(long address) {
        return (T) objects[find(address)];
    }

    final boolean hasObject(long address) {
        return getObject(address) != null;
    }

    /** A snapshot, since LWJGL releases the objects while it iterates. */
    @SuppressWarnings("unchecked")
    final synchronized Iterable<FastLongMap.Entry<T>> getAll() {
        List<FastLongMap.Entry<T>> all = new ArrayList<>(size);
        for (int place = 0; place < objects.length; place++) {
            if (objects[place] != null) {
                all.add(new FastLongMap.Entry<>(addresses[place], (T) objects[place], null));
            }
        }
        return all;
    }

    synchronized void registerObject(T object) {
        if (2 * size >= addresses.length) {
            grow();
        }
        put(object.getPointerUnsafe(), object);
    }

    /** The driver may have reused the address already, so only this very object is removed. */
    synchronized void unregisterObject(T object) {
        int gap = find(object.getPointerUnsafe());
        if (objects[gap] != object) {
            return;
        }
        int mask = addresses.length - 1;
        for (int place = (gap + 1) & mask; addresses[place] != 0; place = (place + 1) & mask) {
            // An entry moves back into the gap unless that lies before its home.
            if (((place - home(addresses[place])) & mask) >= ((place - gap) & mask)) {
                addresses[gap] = addresses[place];
                objects[gap] = objects[place];
                gap = place;
            }
        }
        addresses[gap] = 0;
        objects[gap] = null;
        size--;
    }

    private void put(long address, Object object) {
        int place = find(address);
        if (addresses[place] == 0) {
            size++;
        }
        addresses[place] = address;
        objects[place] = object;
    }

    /** Where the address is, or else the free place where it belongs. */
    private int find(long address) {
        int place = home(address);
        while (addresses[place] != address && addresses[place] != 0) {
            place = (place + 1) & (addresses.length - 1);
        }
        return place;
    }

    private int home(long address) {
        return (int) (address * GOLDEN_RATIO >>> 32) & (addresses.length - 1);
    }

    private void grow() {
        long[] oldAddresses = addresses;
        Object[] oldObjects = objects;
        Object[] roomier = new Object[2 * objects.length];
        addresses = new long[roomier.length];
        objects = roomier;
        size = 0;
        for (int place = 0; place < oldObjects.length; place++) {
            if (oldObjects[place] != null) {
                put(oldAddresses[place], oldObjects[place]);
            }
        }
    }
}
