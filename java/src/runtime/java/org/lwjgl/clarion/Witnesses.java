package org.lwjgl.clarion;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Reads witnesses in place, in Rust's token table. A slot's note holds a generation and the event's status. */
final class Witnesses {
    /** Reading it is volatile, which keeps the JIT from hoisting the note out of a loop that polls it. */
    private static final AtomicReferenceArray<LongBuffer> PAGES = new AtomicReferenceArray<>(Wire.PAGE_COUNT);

    private Witnesses() {
    }

    /** {@link Wire#PENDING}, or how the event ended. */
    static int status(long witness) {
        int index = (int) witness;
        LongBuffer page = PAGES.get(index / Wire.PAGE_SIZE);
        int status = (int) page.get((index % Wire.PAGE_SIZE * Wire.SLOT_BYTES + Wire.NOTE_OFFSET) / Long.BYTES);
        if (status != Wire.PENDING) {
            // The game reads the command's results next.
            Slots.fence();
        }
        return status;
    }

    /** Comes before {@link #status}, which is called under a lock and so must not enter Rust. */
    static void prepare(long witness) {
        int number = (int) witness / Wire.PAGE_SIZE;
        if (PAGES.get(number) == null) {
            PAGES.set(number, longs(Native.slotPage(number)));
        }
    }

    static LongBuffer longs(ByteBuffer memory) {
        return memory.order(ByteOrder.nativeOrder()).asLongBuffer();
    }
}
