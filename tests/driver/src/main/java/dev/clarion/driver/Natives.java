package dev.clarion.driver;

/** Implemented in {@code controls.rs}, in the library that the binding loads as OpenCL. */
final class Natives {
    static {
        System.loadLibrary("OpenCL");
    }

    private Natives() {}

    static native void set(int setting, int value);

    static native int alive(int kind);

    static native long deadUses();

    static native long calls(int call);

    static native void cancelAll();

    static native long nativeHook(int variant);

    static native void joinAtExit();

    static native void sayAtExit();

    static native void takeFaults(int taker);

    static native boolean isInFront(int taker);

    static native void crash();

    static native long start(int size, int stackBytes, boolean fresh);

    static native void awaitIdle(long crew);

    static native void join(long crew);

    static native int complete(long crew, int status);

    static native int runDeferred(long crew);

    static native void reportError(long crew, long context, byte[] text, boolean misplace, int times);

    static native void print(long crew, long context, byte[] text, int length, int times);

    static native void debug(long crew, long function, long user, int[] fields, byte[] text, int times);

    static native void detach(long crew);
}
