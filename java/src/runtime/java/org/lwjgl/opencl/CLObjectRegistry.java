package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;
import org.lwjgl.clarion.BriefLock;
import org.lwjgl.clarion.Inbox;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Source;
import org.lwjgl.clarion.Table;
import org.lwjgl.clarion.Tracked;
import org.lwjgl.clarion.Transfers;

/**
 * Stands in for LWJGL's class, which handlers on other threads corrupt, and whose hash leaves most buckets empty.
 * Stock objects have no room for what Clarion must know of them, so that is kept here too.
 */
class CLObjectRegistry<T extends CLObjectChild<?>> extends Table {
    /** For a registry of events, once asked for: their queue, or their context. */
    Source source;
    /** For a queue's registry of events, from its first non-blocking transfer on. */
    Transfers transfers;
    /** For a context's registry of events: the number by which Rust knows the context, from its first child on. */
    private int contextSerial;
    /** Likewise: the mailbox that its stock handlers go to, or null. */
    volatile Inbox route;

    // Guarded by the brief lock.
    private long newest;
    private long newestOrder;

    // Guarded by this registry's monitor.
    /** The queue that events were announced for, or null. */
    private CLCommandQueue announcer;
    /** The last such event, or 0. Earlier ones that are still to be looked up are kept in Rust, off the Java heap. */
    private long announced;
    private long announcedOrder;
    /** The announced event that is being looked up, or 0. */
    private long claimed;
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

    final boolean isEmpty() {
        return objects().isEmpty();
    }

    @SuppressWarnings("unchecked")
    final T getObject(long address) {
        Tracked entry = entryAt(address);
        return entry == null || entry.isReleased ? null : (T) entry.object;
    }

    final boolean hasObject(long address) {
        return getObject(address) != null;
    }

    /** Null if the object has been released and nothing needs it. */
    final Tracked tracked(CLObject object) {
        Tracked entry = find(object.getPointerUnsafe());
        if (entry == null) {
            entry = findUnderLock(object.getPointerUnsafe());
        }
        return entry != null && entry.object == object ? entry : null;
    }

    /** Under the brief lock. */
    final Tracked trackedUnderLock(CLObject object) {
        Tracked entry = find(object.getPointerUnsafe());
        return entry != null && entry.object == object ? entry : null;
    }

    /** Under the brief lock: a handler has retained an object that the game had released. */
    final void revive(CLObject object) {
        Tracked entry = trackedUnderLock(object);
        if (entry != null) {
            entry.isReleased = false;
        } else {
            put(new Tracked(object, object.getPointerUnsafe(), noteNewest(object.getPointerUnsafe()), this));
        }
    }

    /** Whether no object has been registered or announced after it. Only a hint if other threads register. */
    final boolean isNewest(T object) {
        return newest == object.getPointerUnsafe();
    }

    /** A snapshot of those that the game holds. */
    @SuppressWarnings("unchecked")
    final List<T> objects() {
        List<T> objects = new ArrayList<>();
        BriefLock.lock();
        try {
            for (Tracked entry : all()) {
                if (!entry.isReleased) {
                    objects.add((T) entry.object);
                }
            }
        } finally {
            BriefLock.unlock();
        }
        return objects;
    }

    final Iterable<FastLongMap.Entry<T>> getAll() {
        List<FastLongMap.Entry<T>> all = new ArrayList<>();
        for (T object : objects()) {
            all.add(new FastLongMap.Entry<>(object.getPointerUnsafe(), object, null));
        }
        return all;
    }

    void registerObject(T object) {
        if (newestOrder == 0 && object.getParent() instanceof CLContext) {
            serialOf((CLContext) object.getParent());
        }
        if (Labels.followsObjects()) {
            ClarionLives.made(object);
        }
        long address = object.getPointerUnsafe();
        BriefLock.lock();
        try {
            put(new Tracked(object, address, address == claimed ? claimedOrder : noteNewest(address), this));
        } finally {
            BriefLock.unlock();
        }
    }

    /** LWJGL calls this as a count reaches zero. {@link ClarionCounts} removes the entry, when that is due. */
    void unregisterObject(T object) {
    }

    /** Makes the address of a queue's event known. Until it is looked up, it stays out of {@link #objects}. */
    final synchronized void announce(long address, CLCommandQueue queue) {
        if (announced != 0) {
            long context = queue.getParent().getPointerUnsafe();
            Native.addUnclaimedEvent(context, queue.getPointerUnsafe(), announced, announcedOrder);
        }
        announcer = queue;
        announced = address;
        BriefLock.lock();
        announcedOrder = noteNewest(address);
        BriefLock.unlock();
    }

    private long noteNewest(long address) {
        newest = address;
        newestOrder = Tracked.orderAfter(newestOrder);
        return newestOrder;
    }

    final Tracked entryAt(long address) {
        Tracked found = find(address);
        return found != null ? found : entryOrClaim(address);
    }

    private synchronized Tracked entryOrClaim(long address) {
        claimedOrder = 0;
        if (address == announced && address != 0) {
            announced = 0;
            claimedOrder = announcedOrder;
        } else if (announcer != null) {
            long context = announcer.getParent().getPointerUnsafe();
            claimedOrder = Native.claimEvent(context, announcer.getPointerUnsafe(), address);
        }
        try {
            if (claimedOrder != 0) {
                claimed = address;
                // It registers itself.
                new CLEvent(address, announcer);
            }
        } finally {
            claimed = 0;
        }
        return findUnderLock(address);
    }

    private Tracked findUnderLock(long address) {
        BriefLock.lock();
        try {
            return find(address);
        } finally {
            BriefLock.unlock();
        }
    }
}
