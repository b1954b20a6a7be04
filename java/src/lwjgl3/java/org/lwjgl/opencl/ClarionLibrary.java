package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import org.lwjgl.system.FunctionProviderLocal;
import org.lwjgl.system.SharedLibrary;

/** {@link ClarionFunctions} that also answer as LWJGL's own library does. */
final class ClarionLibrary extends SharedLibrary.Delegate implements FunctionProviderLocal {
    private final ClarionFunctions functions;

    ClarionLibrary(SharedLibrary stock, ClarionFunctions functions) {
        super(stock);
        this.functions = functions;
    }

    @Override
    public long getFunctionAddress(ByteBuffer name) {
        return functions.getFunctionAddress(name);
    }

    @Override
    public long getFunctionAddress(long platform, ByteBuffer name) {
        return functions.getFunctionAddress(platform, name);
    }

    @Override
    public void free() {
        functions.free();
    }
}
