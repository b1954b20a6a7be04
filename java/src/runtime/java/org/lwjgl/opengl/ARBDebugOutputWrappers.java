package org.lwjgl.opengl;

/** Takes the place of the method of {@link ARBDebugOutput} that has the same signature. */
final class ARBDebugOutputWrappers {
    private ARBDebugOutputWrappers() {
    }

    static void glDebugMessageCallbackARB(ARBDebugOutputCallback callback) {
        ClarionDebugOutput.set(ClarionDebugOutput.ARB, callback == null ? null : callback.getHandler(),
                GLContext.getCapabilities().glDebugMessageCallbackARB, CallbackUtil.getDebugOutputCallbackARB(),
                CallbackUtil::registerContextCallbackARB);
    }
}
