package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.lwjgl.clarion.HostMemory;
import org.lwjgl.clarion.Native;

/**
 * Stands in for LWJGL's class, which handlers on other threads corrupt, and whose hash leaves most buckets empty. Its
 * monitor also guards the counts of its objects.
 *
 * <p>Stock objects have no room for what Clarion must know of them, so a queue and a context keep that in their
 * registries of events.
 */
class CLObjectRegistry<T extends CLObjectChild<?>> {
    /** A queue's, from its first non-blocking transfer until its release. */
    volatile HostMemory hostMemory;
    /** A context's, for its queues' {@link HostMemory}. */
    final AtomicLong watchedAtFirst = new AtomicLong();
    /** A queue's, once it has had an event that LWJGL makes no object for. */
    volatile CLCommandQueue announcer;
    /**
     * The objects whose last release is under way. As on stock they are valid until it returns, since handlers that run
     * inside it may look them up.
     */
    final List<CLObject> ending = new ArrayList<>();

    private final ClarionTable<T> objects = new ClarionTable<>();
    /** A context's: the number by which Rust knows it, from its first child on. */
    private int contextSerial;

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
        return objects.isEmpty();
    }

    final T getObject(long address) {
        T object = objects.find(address);
        return object != null ? object : findOrClaim(address);
    }

    private synchronized T findOrClaim(long address) {
        T object = objects.find(address);
        if (object == null && announcer != null && Native.claimEvent(address, announcer.getPointerUnsafe())) {
            // It registers itself.
            new CLEvent(address, announcer);
            return objects.find(address);
        }
        return object;
    }

    final boolean hasObject(long address) {
        return getObject(address) != null;
    }

    /** A snapshot. */
    final synchronized List<T> objects() {
        return objects.all();
    }

    final Iterable<FastLongMap.Entry<T>> getAll() {
        List<FastLongMap.Entry<T>> all = new ArrayList<>();
        for (T object : objects()) {
            all.add(new FastLongMap.Entry<>(object.getPointerUnsafe(), object, null));
        }
        return all;
    }

    synchronized void registerObject(T object) {
        if (objects.isEmpty() && object.getParent() instanceof CLContext) {
            serialOf((CLContext) object.getParent());
        }
        objects.put(object);
    }

    /** LWJGL calls this as a count reaches zero. */
    synchronized void unregisterObject(T object) {
        objects.remove(object);
    }
}
