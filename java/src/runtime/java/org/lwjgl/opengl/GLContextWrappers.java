package org.lwjgl.opengl;

import org.lwjgl.LWJGLException;

/** Takes the place of the method of {@link GLContext} that has the same signature, under the option {@code errors}. */
final class GLContextWrappers {
    private GLContextWrappers() {
    }

    static void useContext(Object context, boolean forwardCompatible) throws LWJGLException {
        GLContext.useContext(context, forwardCompatible);
        if (context != null) {
            ClarionDebugOutput.reportErrors();
        }
    }
}
