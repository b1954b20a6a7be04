package org.lwjgl.clarion;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Tokens that a thread has fetched in advance, which saves a native call for each registration. The stocks are few and
 * pass to a new owner when theirs has ended; a {@code ThreadLocal} would lose its tokens then.
 */
public final class Tokens {
    private static final int STOCK_COUNT = 16;
    private static final AtomicReferenceArray<Tokens> STOCKS = new AtomicReferenceArray<>(STOCK_COUNT);

    private final Thread owner;
    private final long[] tokens = new long[Wire.TOKENS_AT_ONCE];
    private int count;

    private Tokens(Thread owner) {
        this.owner = owner;
    }

    /** A reserved token. The caller must register it. */
    public static long take() {
        Thread self = Thread.currentThread();
        int place = (int) self.getId() & (STOCK_COUNT - 1);
        Tokens stock = STOCKS.get(place);
        if (stock == null || stock.owner != self) {
            inherit(place, stock);
            return Native.reserve();
        }
        if (stock.count == 0) {
            Native.reserveMany(stock.tokens);
            stock.count = Wire.TOKENS_AT_ONCE;
        }
        return stock.tokens[--stock.count];
    }

    private static void inherit(int place, Tokens old) {
        // Only isAlive() promises that the old owner's writes are seen, but on Java 8 it is a native call.
        if (old != null && (old.owner.getState() != Thread.State.TERMINATED || old.owner.isAlive())) {
            return;
        }
        Tokens heir = new Tokens(Thread.currentThread());
        if (old != null) {
            System.arraycopy(old.tokens, 0, heir.tokens, 0, old.count);
            heir.count = old.count;
        }
        STOCKS.compareAndSet(place, old, heir);
    }
}
