package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import org.lwjgl.BufferChecks;
import org.lwjgl.LWJGLUtil;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Native;

/**
 * Events and programs that ended with their context while a handler of theirs was still to run. Rust has kept what the
 * driver said of each, under the context's serial, since the address may be another object's by now.
 */
final class ClarionAnswers {
    private ClarionAnswers() {
    }

    static boolean isGone(CLObjectChild<CLContext> object) {
        return !object.isValid() && Native.isGone(object.getPointerUnsafe(), serial(object));
    }

    /** A {@code clGet*Info} of the game's, with LWJGL's checks. The driver answers unless the object is gone. */
    static int ask(
            CLObjectChild<CLContext> object, int topic, long device, int name, ByteBuffer value, PointerBuffer size) {
        boolean isChecked = LWJGLUtil.DEBUG || Errors.areOn();
        if (isChecked && !(object instanceof CLEvent && ClarionEvents.isAlive((CLEvent) object))) {
            if (Errors.areOn() && !isGone(object)) {
                Errors.report("a released " + (object instanceof CLEvent ? "event" : "program") + " in a query", "");
            }
            object.checkValid();
        }
        if (value != null) {
            BufferChecks.checkDirect(value);
        }
        if (size != null) {
            BufferChecks.checkBuffer(size, 1);
        }
        return Native.ask(object.getPointerUnsafe(), serial(object), topic, device, name,
                value == null ? 0 : value.remaining(), MemoryUtil.getAddressSafe(value),
                MemoryUtil.getAddressSafe(size));
    }

    private static int serial(CLObjectChild<CLContext> object) {
        return CLObjectRegistry.serialOf(object.getParent());
    }
}
