package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.List;

/** Objects by their addresses, with open addressing. Only {@link #find} may be called without the lock. */
public class Table {
    private static final int FIRST_CAPACITY = 8;
    static final long GOLDEN_RATIO = (long) Wire.HASH_FACTOR_HIGH << 32 | Wire.HASH_FACTOR_LOW;

    /** The queue of these events has been released, so their context may end at any time. */
    boolean isClosed;

    /** Never more than half full. */
    private Tracked[] entries = new Tracked[FIRST_CAPACITY];
    private int size;

    /** Without the lock, it may miss an entry that is new or just moving. */
    public final Tracked find(long address) {
        Tracked[] table = entries;
        for (int place = hash(address);; place++) {
            Tracked entry = table[place & (table.length - 1)];
            if (entry == null || entry.address == address) {
                return entry;
            }
        }
    }

    /** Replaces whatever had the address before. */
    public final void put(Tracked entry) {
        if (2 * size >= entries.length) {
            grow();
        }
        Tracked[] table = entries;
        int place = placeOf(table, entry.address);
        size += table[place] == null ? 1 : 0;
        table[place] = entry;
    }

    /** The driver may have reused the address already, so only this very entry is removed. */
    final void remove(Tracked entry) {
        Tracked[] table = entries;
        int gap = placeOf(table, entry.address);
        if (table[gap] != entry) {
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

    public final List<Tracked> all() {
        List<Tracked> all = new ArrayList<>(size);
        for (Tracked entry : entries) {
            if (entry != null) {
                all.add(entry);
            }
        }
        return all;
    }

    private void grow() {
        Tracked[] roomier = new Tracked[2 * entries.length];
        for (Tracked entry : entries) {
            if (entry != null) {
                roomier[placeOf(roomier, entry.address)] = entry;
            }
        }
        entries = roomier;
    }

    /** Where the address is, or else the free place where it belongs. */
    private static int placeOf(Tracked[] table, long address) {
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
