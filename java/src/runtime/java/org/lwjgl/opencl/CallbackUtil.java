package org.lwjgl.opencl;

import org.lwjgl.clarion.Native;

/** Stands in for LWJGL's class. Its "global references" are tokens, and its natives are Rust's. */
final class CallbackUtil {
    static {
        Native.bindOpenCl(CallbackUtil.class);
    }

    private CallbackUtil() {
    }

    static long createGlobalRef(Object handler) {
        if (handler == null) {
            return 0;
        }
        long token = ClarionCall.expectedToken(handler);
        return token != 0 ? token : ClarionCall.token(handler, null, null);
    }

    /** A driver may have fired the callback and still return an error. The token is then stale, and this harmless. */
    static void checkCallback(int error, long token) {
        if (error != CL10.CL_SUCCESS) {
            deleteGlobalRef(token);
        }
    }

    private static native long ncreateGlobalRef(Object handler);
    static native void deleteGlobalRef(long token);

    static native long getContextCallback();
    static native long getMemObjectDestructorCallback();
    static native long getProgramCallback();
    static native long getNativeKernelCallback();
    static native long getEventCallback();
    static native long getPrintfCallback();

    static native long getLogMessageToSystemLogAPPLE();
    static native long getLogMessageToStdoutAPPLE();
    static native long getLogMessageToStderrAPPLE();
}
