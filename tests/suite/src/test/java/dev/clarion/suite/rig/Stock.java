package dev.clarion.suite.rig;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Reaches what LWJGL keeps to its own packages, as its own code would. */
public final class Stock {
    private Stock() {}

    /** Calls a static method, such as {@code "opencl.CallbackUtil", "deleteGlobalRef"}. */
    public static Object call(String className, String name, Object... arguments) {
        try {
            Method method = method(className, name);
            method.setAccessible(true);
            return method.invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static Method method(String className, String name) throws ClassNotFoundException {
        return Arrays.stream(Class.forName("org.lwjgl." + className).getDeclaredMethods())
                .filter(method -> method.getName().equals(name)).findFirst()
                .orElseThrow(() -> new AssertionError("no " + name + " in " + className));
    }

    public static Field field(String className, String name) throws ReflectiveOperationException {
        Field field = Class.forName("org.lwjgl." + className).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Calls an OpenCL function on a raw handle, behind the back of LWJGL's objects, as native code would. */
    public static int raw(String className, String function, Object... arguments) {
        try {
            Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
            all[arguments.length] = function(function);
            return (Integer) call("opencl." + className, "n" + function, all);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** The address of a function of the OpenCL driver's. */
    public static long function(String name) throws ReflectiveOperationException {
        return field("opencl.CLCapabilities", name).getLong(null);
    }
}
