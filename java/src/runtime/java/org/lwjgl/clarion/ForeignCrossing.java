package org.lwjgl.clarion;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * On JDK 22 and later, gives Rust FFM upcall stubs for {@link Dispatch}, which are far cheaper to cross than JNI.
 * Making them takes tens of milliseconds, so that waits until callbacks prove frequent, and then happens in the
 * background. Reflection, unlike a multi-release jar, survives shading and needs no new JDK to build.
 */
final class ForeignCrossing implements Runnable {
    private static final int CALLBACKS_FIRST = 2000;
    private static final AtomicInteger COUNTDOWN = new AtomicInteger();

    private ForeignCrossing() {
    }

    static void start() {
        String version = System.getProperty("java.specification.version");
        boolean isAvailable = !version.startsWith("1.") && Integer.parseInt(version) >= 22;
        String choice = System.getProperty("clarion.crossing", "").trim();
        if (choice.equalsIgnoreCase("ffm") && isAvailable) {
            makeStubs(false);
        } else if (!choice.equalsIgnoreCase("jni")) {
            if (!choice.isEmpty()) {
                System.err.println("Clarion: ignoring clarion.crossing=" + choice
                        + "; it takes jni, or ffm on JDK 22 and later");
            }
            COUNTDOWN.set(isAvailable ? CALLBACKS_FIRST : 0);
        }
    }

    static void count() {
        if (COUNTDOWN.get() > 0 && COUNTDOWN.decrementAndGet() == 0) {
            Threads.make("Clarion linker", 0, new ForeignCrossing()).start();
        }
    }

    @Override
    public void run() {
        makeStubs(true);
    }

    private static void makeStubs(boolean onlyIfGranted) {
        try {
            Object module = Class.class.getMethod("getModule").invoke(Dispatch.class);
            // Without native access the JDK would print a warning, or refuse.
            if (!onlyIfGranted || (Boolean) module.getClass().getMethod("isNativeAccessEnabled").invoke(module)) {
                Native.useStubs(stub("eventCaught", 1), stub("callCaught", 5));
            }
        } catch (ReflectiveOperationException e) {
            System.err.println("Clarion: staying with JNI, since no FFM stub could be made: "
                    + (e.getCause() == null ? e : e.getCause()));
        }
    }

    /** The address of a stub, never freed, for a method that takes this many longs and returns an int. */
    private static long stub(String name, int longs) throws ReflectiveOperationException {
        MethodType type = MethodType.methodType(int.class, Collections.<Class<?>>nCopies(longs, long.class));
        MethodHandle target = MethodHandles.lookup().findStatic(Dispatch.class, name, type);
        Object[] parameters = (Object[]) Array.newInstance(foreign("MemoryLayout"), longs);
        Arrays.fill(parameters, foreign("ValueLayout").getField("JAVA_LONG").get(null));
        Object descriptor =
                foreign("FunctionDescriptor").getMethod("of", foreign("MemoryLayout"), parameters.getClass())
                .invoke(null, foreign("ValueLayout").getField("JAVA_INT").get(null), parameters);
        Object linker = foreign("Linker").getMethod("nativeLinker").invoke(null);
        Object arena = foreign("Arena").getMethod("global").invoke(null);
        Object noOptions = Array.newInstance(foreign("Linker$Option"), 0);
        Object stub = foreign("Linker")
                .getMethod("upcallStub", MethodHandle.class, foreign("FunctionDescriptor"), foreign("Arena"),
                        noOptions.getClass())
                .invoke(linker, target, descriptor, arena, noOptions);
        return (Long) foreign("MemorySegment").getMethod("address").invoke(stub);
    }

    private static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }
}
