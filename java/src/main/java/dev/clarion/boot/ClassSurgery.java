package dev.clarion.boot;

/** What Java 8 cannot do to a class loader or a class file by itself. A mismatch is an IllegalStateException. */
final class ClassSurgery {
    private ClassSurgery() {
    }

    static native boolean isLoaded(Object loader, String name);

    /** Defines a class in any loader, also in a sealed package. */
    static native Class<?> define(Object loader, byte[] code);

    static native byte[] forwardToWrappers(byte[] stock, byte[] wrappers);

    static native byte[] callStockBodies(byte[] stock, byte[] wrappers);

    static native void checkStandIn(byte[] stock, byte[] standIn);

    static native void bindOpenGl(Class<?> callbackUtil);

    static native void start(Class<?> natives, Class<?> dispatch, Object installation);
}
