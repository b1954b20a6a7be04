package org.lwjgl.opengl;

import org.lwjgl.system.FunctionProvider;

/** Takes the place of the methods of LWJGL 3's {@link GL} with the same signatures, under the option {@code errors}. */
final class GLWrappers {
    private GLWrappers() {
    }

    static void create(FunctionProvider provider) {
        GL.create(ClarionErrors.around(provider));
    }

    /** Each way to make a context's capabilities ends here, while that context is current. */
    static void setCapabilities(GLCapabilities capabilities) {
        GL.setCapabilities(capabilities);
        if (capabilities != null) {
            ClarionErrors.switchOn(capabilities);
        }
    }
}
