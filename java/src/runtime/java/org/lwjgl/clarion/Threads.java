package org.lwjgl.clarion;

import java.lang.reflect.Field;

/** Clarion's threads, and those that it attaches. All are daemons, in a group of their own. */
public final class Threads {
    static final ThreadGroup GROUP = makeGroup();

    private Threads() {
    }

    /** The stack size 0 is the JVM's usual one. */
    public static Thread make(String name, long stackSize, Runnable body) {
        Thread thread = new Thread(GROUP, body, name, stackSize);
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Changes only what Java sees of a thread that Clarion has attached, and so what its new threads inherit.
     * The JVM has counted it as a daemon, and so it must be one again before it detaches.
     */
    static void poseAsDaemon(Thread thread, boolean isDaemon) {
        try {
            if (Flag.DAEMON != null) {
                Flag.DAEMON.setBoolean(Flag.HOLDER == null ? thread : Flag.HOLDER.get(thread), isDaemon);
            }
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }

    /** Whether the thread has called {@code System.exit}, and so never returns. */
    static boolean isExiting(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("java.lang.Shutdown")) {
                return true;
            }
        }
        return false;
    }

    private static ThreadGroup makeGroup() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        try {
            while (root.getParent() != null) {
                root = root.getParent();
            }
            return new ThreadGroup(root, "Clarion");
        } catch (SecurityException refused) {
            return root;
        }
    }

    /** Where a thread keeps that flag: from JDK 19 on, in another object. */
    static final class Flag {
        static final Field HOLDER = Internals.field(Thread.class, "holder");
        static final Field DAEMON = Internals.field(HOLDER == null ? Thread.class : HOLDER.getType(), "daemon");
    }
}
