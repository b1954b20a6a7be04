package org.lwjgl.opencl;

import org.lwjgl.system.FunctionProviderLocal;

/** Takes the place of the methods of LWJGL 3's {@link CL} that have the same signatures. */
final class CLWrappers {
    private CLWrappers() {
    }

    static void create() {
        ClarionFunctions.beforeLoading();
        try {
            CL.create();
        } finally {
            ClarionFunctions.afterLoading();
        }
    }

    static void create(String library) {
        ClarionFunctions.beforeLoading();
        try {
            CL.create(library);
        } finally {
            ClarionFunctions.afterLoading();
        }
    }

    static void create(FunctionProviderLocal provider) {
        CL.create(ClarionFunctions.around(provider));
    }
}
