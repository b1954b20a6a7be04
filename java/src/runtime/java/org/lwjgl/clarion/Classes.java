package org.lwjgl.clarion;

/**
 * A class whose first use comes when the stack or the heap is full fails to initialize, and stays broken for good. So
 * each is initialized ahead, where the game is setting up.
 */
public final class Classes {
    private Classes() {
    }

    public static void initialize(Class<?>... classes) {
        for (Class<?> each : classes) {
            try {
                Class.forName(each.getName(), true, each.getClassLoader());
            } catch (ClassNotFoundException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }
}
