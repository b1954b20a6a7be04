package org.lwjgl.clarion;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Members of the JDK that are not public, and whose names vary by version. Each is null if this JDK lacks it. */
final class Internals {
    private Internals() {
    }

    static Field field(Class<?> owner, String... names) {
        for (String name : names) {
            try {
                Field field = owner.getDeclaredField(name);
                Native.open(field);
                return field;
            } catch (NoSuchFieldException | RuntimeException absent) {
                // The next name may be this JDK's.
            }
        }
        return null;
    }

    /** A method without parameters, of the first of these classes that there is. */
    static Method method(String name, String... owners) {
        for (String owner : owners) {
            try {
                Method method = Class.forName(owner, false, null).getDeclaredMethod(name);
                Native.open(method);
                return method;
            } catch (ReflectiveOperationException | RuntimeException absent) {
                // Likewise.
            }
        }
        return null;
    }
}
