package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;

/** Objects by their addresses, in open addressing so that an entry is no garbage. Only {@link #find} needs no lock. */
final class ClarionTable<T extends CLObject> {
    private static final int FIRST_CAPACITY = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Never more than half full. */
    private CLObject[] entries = new CLObject[FIRST_CAPACITY];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    /** Without the lock, it may miss an object that is new or just moving. */
    @SuppressWarnings("unchecked")
    T find(long address) {
        CLObject[] table = entries;
        CLObject object = table[placeOf(table, address)];
        return object != null && object.getPointerUnsafe() == address ? (T) object : null;
    }

    /** Replaces whatever had the address before. */
    void put(T object) {
        if (2 * size >= entries.length) {
            grow();
        }
        int place = placeOf(entries, object.getPointerUnsafe());
        size += entries[place] == null ? 1 : 0;
        entries[place] = object;
    }

    /** The driver may have reused the address already, so only this very object is removed. */
    void remove(T object) {
        CLObject[] table = entries;
        int gap = placeOf(table, object.getPointerUnsafe());
        if (table[gap] != object) {
            return;
        }
        int mask = table.length - 1;
        for (int place = (gap + 1) & mask; table[place] != null; place = (place + 1) & mask) {
            // An entry moves back into the gap unless that lies before its home.
            if (((place - hash(table[place].getPointerUnsafe())) & mask) >= ((place - gap) & mask)) {
                table[gap] = table[place];
                gap = place;
            }
        }
        table[gap] = null;
        size--;
    }

    @SuppressWarnings("unchecked")
    List<T> all() {
        List<T> all = new ArrayList<>(size);
        for (CLObject object : entries) {
            if (object != null) {
                all.add((T) object);
            }
        }
        return all;
    }

    private void grow() {
        CLObject[] roomier = new CLObject[2 * entries.length];
        for (CLObject object : entries) {
            if (object != null) {
                roomier[placeOf(roomier, object.getPointerUnsafe())] = object;
            }
        }
        entries = roomier;
    }

    /** Where the address is, or else the free place where it belongs. */
    private static int placeOf(CLObject[] table, long address) {
        for (int place = hash(address);; place++) {
            CLObject object = table[place & (table.length - 1)];
            if (object == null || object.getPointerUnsafe() == address) {
                return place & (table.length - 1);
            }
        }
    }

    private static int hash(long address) {
        return (int) (address * GOLDEN_RATIO >>> 32);
    }
}
