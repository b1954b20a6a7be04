package org.lwjgl.clarion;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Reads tickets in place, in Rust's token table. A slot's note holds the ticket's generation and its status. */
public final class Tickets {
    public static final int STALE = 2;

    /** Reading it is volatile, which keeps the JIT from hoisting the note out of a loop that polls it. */
    private static final AtomicReferenceArray<LongBuffer> PAGES = new AtomicReferenceArray<>(Wire.PAGE_COUNT);

    private Tickets() {
    }

    public static int status(long ticket) {
        int index = (int) ticket;
        int generation = (int) (ticket >> 32);
        LongBuffer page = generation > 0 && (index & ~Wire.INDEX_MASK) == 0 ? page(index / Wire.PAGE_SIZE) : null;
        if (page == null) {
            return STALE;
        }
        long note = page.get((index % Wire.PAGE_SIZE * Wire.SLOT_BYTES + Wire.NOTE_OFFSET) / Long.BYTES);
        if ((int) (note >> 32) != generation) {
            return STALE;
        }
        if ((int) note != Wire.PENDING) {
            // The game reads the job's results next.
            Slots.fence();
        }
        return (int) note;
    }

    private static LongBuffer page(int number) {
        if (PAGES.get(number) == null) {
            ByteBuffer memory = Native.slotPage(number);
            PAGES.compareAndSet(number, null, memory == null ? null : longs(memory));
        }
        return PAGES.get(number);
    }

    static LongBuffer longs(ByteBuffer memory) {
        return memory.order(ByteOrder.nativeOrder()).asLongBuffer();
    }
}
