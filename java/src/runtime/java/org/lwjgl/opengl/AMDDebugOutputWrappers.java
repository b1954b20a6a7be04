package org.lwjgl.opengl;

/** Takes the place of the method of {@link AMDDebugOutput} that has the same signature. */
final class AMDDebugOutputWrappers {
    private AMDDebugOutputWrappers() {
    }

    static void glDebugMessageCallbackAMD(AMDDebugOutputCallback callback) {
        ClarionDebugOutput.set(ClarionDebugOutput.AMD, callback == null ? null : callback.getHandler(),
                GLContext.getCapabilities().glDebugMessageCallbackAMD, CallbackUtil.getDebugOutputCallbackAMD(),
                CallbackUtil::registerContextCallbackAMD);
    }
}
