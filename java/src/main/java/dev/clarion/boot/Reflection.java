package dev.clarion.boot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls into classes that this one's loader may not see: the runtime, and another copy of Clarion. */
final class Reflection {
    private Reflection() {
    }

    /** Calls the one public method that has this name. An {@code IOException} comes out unchecked. */
    static Object call(Class<?> owner, Object target, String name, Object... arguments) {
        try {
            for (Method method : owner.getMethods()) {
                if (method.getName().equals(name)) {
                    return method.invoke(target, arguments);
                }
            }
            throw new NoSuchMethodException(name);
        } catch (InvocationTargetException e) {
            Throwable thrown = e.getCause();
            if (thrown instanceof Error) {
                throw (Error) thrown;
            }
            throw thrown instanceof IOException
                    ? new UncheckedIOException(thrown.getMessage(), (IOException) thrown) : (RuntimeException) thrown;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Another version of Clarion is in use in this JVM; keep only one", e);
        }
    }
}
