package org.lwjgl.clarion;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The JVM's direct memory, and what holding a buffer does to it.
 *
 * <p>A buffer that is held through a collection may be promoted, or miss the one collection that the JDK makes when an
 * allocation fails. On stock it would have been freed. So once such buffers are a good part of the room that is left,
 * Clarion makes up for that with a collection of its own.
 */
final class DirectMemory {
    static final long LIMIT = limit();

    private static final MethodHandle ATTACHMENT = attachment();
    private static final AtomicLong IN_USE = counter();

    /** Cleared by the next collection, unless that promotes it. So it is also made anew as more memory is held. */
    private static volatile WeakReference<Object> sentinel = new WeakReference<>(new Object());
    private static volatile long renewalAt;
    private static volatile int era;

    // Guarded by this class's monitor.
    /** By identity hash. A buffer counts once, or one that the game reuses would cause collections for ever. */
    private static final Map<Integer, WeakReference<Buffer>> SURVIVORS = new HashMap<>();
    private static int nextPurge;
    private static long survivingBytes;

    static {
        // The JDK compiles a handle on about its 128th call, and turns a stack overflow there into an InternalError.
        Buffer sample = ByteBuffer.allocateDirect(0);
        for (int call = 0; call < 300; call++) {
            owner(sample);
        }
    }

    private DirectMemory() {
    }

    /** The buffer that owns the memory of a view. */
    static Buffer owner(Buffer view) {
        Buffer owner = view;
        try {
            for (Object next; (next = (Object) ATTACHMENT.invokeExact(owner)) instanceof Buffer;) {
                owner = (Buffer) next;
            }
        } catch (Error thrown) {
            throw thrown;
        } catch (Throwable notDirect) {
            // LWJGL refuses such a buffer.
        }
        return owner;
    }

    static long bytes(Buffer owner) {
        return owner instanceof ByteBuffer ? owner.capacity() : (long) owner.capacity() * Long.BYTES;
    }

    /** Changes with each collection. */
    static int era() {
        if (sentinel.get() == null || IN_USE.get() > renewalAt) {
            renewSentinel();
        }
        return era;
    }

    /** Comes when a buffer is let go that was held in an earlier era. */
    static synchronized void noteSurvivor(Buffer owner) {
        if (SURVIVORS.size() >= nextPurge) {
            SURVIVORS.values().removeIf(known -> known.get() == null);
            nextPurge = 2 * SURVIVORS.size() + 64;
        }
        WeakReference<Buffer> known = SURVIVORS.put(System.identityHashCode(owner), new WeakReference<>(owner));
        survivingBytes += known != null && known.get() == owner ? 0 : bytes(owner);
    }

    /** Comes after that, when no frame of Clarion's refers to the buffers any more. */
    static void collectIfDue() {
        if (takeDue()) {
            Native.collectGarbage();
        }
    }

    private static synchronized void renewSentinel() {
        era += sentinel.get() == null ? 1 : 0;
        sentinel = new WeakReference<>(new Object());
        renewalAt = IN_USE.get() + LIMIT / 32;
    }

    private static synchronized boolean takeDue() {
        boolean isDue = survivingBytes > 0 && survivingBytes >= (LIMIT - IN_USE.get()) / 2;
        survivingBytes = isDue ? 0 : survivingBytes;
        return isDue;
    }

    private static long limit() {
        Method limit = Internals.method("maxDirectMemory", "jdk.internal.misc.VM", "sun.misc.VM");
        try {
            return limit == null ? Runtime.getRuntime().maxMemory() : (Long) limit.invoke(null);
        } catch (ReflectiveOperationException refused) {
            return Runtime.getRuntime().maxMemory();
        }
    }

    /** Where the JDK shows none, all memory counts as free. */
    private static AtomicLong counter() {
        try {
            Field field = Internals.field(Class.forName("java.nio.Bits"), "TOTAL_CAPACITY", "totalCapacity");
            Object counter = field == null ? null : field.get(null);
            return counter instanceof AtomicLong ? (AtomicLong) counter : new AtomicLong();
        } catch (ReflectiveOperationException absent) {
            return new AtomicLong();
        }
    }

    private static MethodHandle attachment() {
        Method attachment = Internals.method("attachment", "sun.nio.ch.DirectBuffer");
        try {
            if (attachment != null) {
                MethodType type = MethodType.methodType(Object.class, Buffer.class);
                return MethodHandles.lookup().unreflect(attachment).asType(type);
            }
        } catch (IllegalAccessException refused) {
            // Then each view counts as a buffer of its own.
        }
        return MethodHandles.dropArguments(MethodHandles.constant(Object.class, null), 0, Buffer.class);
    }
}
