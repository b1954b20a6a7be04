package dev.clarion.bench.trial;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;

/** Event callbacks that only call a class's {@code static void fired(long event, int status, long data)}. */
public final class Bare {
    private Bare() {}

    public static native int register(long event, long function, long data);

    /** A function that returns at once. */
    public static native long nothing();

    /** A function that enters Java through JNI. It is in the scripted driver's {@code bare.rs}. */
    public static native long jni(Class<?> target);

    /** An FFM upcall stub, made by reflection because this is Java 8 source. */
    public static long ffm(Class<?> target) throws ReflectiveOperationException {
        MethodType type = MethodType.methodType(void.class, long.class, int.class, long.class);
        MethodHandle fired = MethodHandles.publicLookup().findStatic(target, "fired", type);
        Object layouts = Array.newInstance(foreign("MemoryLayout"), type.parameterCount());
        for (int i = 0; i < type.parameterCount(); i++) {
            String layout = type.parameterType(i) == int.class ? "JAVA_INT" : "JAVA_LONG";
            Array.set(layouts, i, foreign("ValueLayout").getField(layout).get(null));
        }
        Class<?> linker = foreign("Linker");
        Class<?> descriptor = foreign("FunctionDescriptor");
        Class<?> arena = foreign("Arena");
        Object options = Array.newInstance(foreign("Linker$Option"), 0);
        Object stub = linker.getMethod("upcallStub", MethodHandle.class, descriptor, arena, options.getClass()).invoke(
                linker.getMethod("nativeLinker").invoke(null),
                fired,
                descriptor.getMethod("ofVoid", layouts.getClass()).invoke(null, layouts),
                arena.getMethod("global").invoke(null),
                options);
        return (Long) foreign("MemorySegment").getMethod("address").invoke(stub);
    }

    private static Class<?> foreign(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }
}
