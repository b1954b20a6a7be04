package org.lwjgl.opengl;

/** Takes the place of the method of {@link GL43} that has the same signature. */
final class GL43Wrappers {
    private GL43Wrappers() {
    }

    static void glDebugMessageCallback(KHRDebugCallback callback) {
        ClarionDebugOutput.set(ClarionDebugOutput.KHR, callback == null ? null : callback.getHandler(),
                GLContext.getCapabilities().glDebugMessageCallback, CallbackUtil.getDebugCallbackKHR(),
                CallbackUtil::registerContextCallbackKHR);
    }
}
