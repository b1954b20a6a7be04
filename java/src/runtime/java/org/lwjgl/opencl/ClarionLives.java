package org.lwjgl.opencl;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Native;

/** What leak reports and error reports need of LWJGL's objects. Rust follows all else from the calls. */
final class ClarionLives {
    /** Those that LWJGL has released, each with what withdraws its report as a leak. */
    private static final Map<CLObject, Integer> WITH_PARENT = Collections.synchronizedMap(new WeakHashMap<>());

    private ClarionLives() {
    }

    /** The game never released it, and LWJGL is about to, with its parent. */
    static void leaked(CLObject object) {
        WITH_PARENT.put(object, Native.reportLeak(object.getPointerUnsafe()));
    }

    /** The game's release has been refused. If LWJGL had released the object, it was no leak after all. */
    static void refused(CLObject object, String kind, int error) {
        Integer leak = WITH_PARENT.remove(object);
        if (leak != null) {
            Native.withdrawLeak(leak);
            Errors.check(error, "releasing the " + kind + ", which LWJGL had released with its parent");
        } else if (!object.isValid()) {
            Errors.check(error, "one release too many of the " + kind);
        }
    }
}
