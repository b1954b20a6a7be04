package org.lwjgl.clarion;

import java.nio.ByteBuffer;

/** The native methods, in the order of the tables in {@code native/src/bindings}. A failure is thrown. */
public final class Native {
    private Native() {
    }

    public static native void bindOpenCl(Class<?> callbackUtil);
    static native void useStubs(long event, long call);
    static native boolean isOwnThread();

    static native long reserve();
    static native void reserveMany(long[] into);
    public static native void arm(long token, int tag, long object, long context, boolean held);
    static native void replaced(long token);

    public static native int watchEvent(
            long token, int tag, long event, long context, long lastOf, int awaited, int mailbox);
    public static native void eventFailed();
    public static native void losingEvent(long event, long context);
    public static native boolean isHeld(long event);
    public static native void linked(long token, Object subject, long program);

    public static native int enqueueKernel(
            long token, long queue, long[] buffersAndSizes, int count, int waitCount, long waitList, long event);
    public static native ByteBuffer kernelBuffer(long block, int index);

    public static native long createContext(
            long properties, int count, long devices, long notify, long token, long error, long function);
    public static native long createContextFromType(
            long properties, long deviceType, long notify, long token, long error, long function);
    public static native long losingContext(long context);
    public static native void lostContext(long kept);
    public static native long printfHandler(long context);
    public static native void setPrintfHandler(long context, long token);

    /** Returns the text's length. If that exceeds {@code room}, nothing was copied. */
    static native int text(long message, char[] into, int room);
    static native byte[] details(long message);
    public static native String errorName(int code);

    public static native void enterDriver();
    public static native void leaveDriver();

    static native int openMailbox();
    static native boolean hasMail(int id);
    static native void sleep(int id, long nanos);
    static native boolean postTask(int id, long token);
    public static native void route(int id, long context);
    public static native void routeHandler(int id, long token);
    static native void closeMailbox(int id);

    static native long collect(int id, int ran, int step);
    static native ByteBuffer ring(int id);
    static native void freeMailbox(int id);

    static native void deliver(long envelope);
    static native void pin(long envelope);
    static native void unpin(long envelope);
    static native long entering(long envelope);
    static native void left(long envelope, long began, int result);

    static native ByteBuffer slotPage(int number);
    public static native void forgetTicket(long ticket);
    public static native void forgetTickets(int id);

    static native void startClock(long javaNanos);
    static native long now();
    static native long[] statistics();
    static native void setDiagnostics(boolean on);
    static native int label(String name);

    static native void startTrace(String path);
    static native void stopTrace();
    static native void openFeed(String threadName);
    static native void drained(long began, int count);

    static native long setNativeHook(int id, long function, long argument);
    static native long setListener(int id, Object listener);
    static native void clearHook(int id);
    static native long[] getHook(int id);
    static native boolean isHookLive(long serial);
}
