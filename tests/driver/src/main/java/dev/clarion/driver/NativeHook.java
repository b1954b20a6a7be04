package dev.clarion.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A native function that keeps the first four records that it hears in its argument. See {@code native_hook.rs}. */
public final class NativeHook {
    private static final int HEADER_BYTES = 24;
    private static final int RECORD_BYTES = 40;

    public final long function;
    public final ByteBuffer argument =
            ByteBuffer.allocateDirect(HEADER_BYTES + 4 * RECORD_BYTES).order(ByteOrder.nativeOrder());

    /** The variants 0 and 1 are different functions. */
    public NativeHook(int variant) {
        function = Natives.nativeHook(variant);
        argument.putLong(0, variant);
    }

    /** How often the other variant's function was given this argument. */
    public long strays() {
        return argument.getLong(8);
    }

    public long calls() {
        return argument.getLong(16);
    }

    public ByteBuffer record(int index) {
        ByteBuffer view = argument.duplicate();
        view.position(HEADER_BYTES + index * RECORD_BYTES);
        return view.slice().order(ByteOrder.nativeOrder());
    }
}
