package launcher;

import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A mod installs Clarion while the game's thread first uses LWJGL. In each round, with fresh loaders, the game starts
 * at a later one of the mod's class loads, and the mod waits until the game has ended or is blocked.
 */
public final class Race {
    private static final int STRIDE = 5;
    private static final String[] CHANGED = {"CL", "CL10", "CL11", "CL12"};

    private final AtomicInteger loadsLeft;
    private final Thread mod = Thread.currentThread();
    private final ClassLoader mods;
    private final FutureTask<Object> use = new FutureTask<>(this::useLwjgl);

    private Race(int loadsFirst, String clarion, String lwjgl) throws Exception {
        loadsLeft = new AtomicInteger(loadsFirst);
        mods = new Wrapper(Launcher.urls(clarion), new URLClassLoader(Launcher.urls(lwjgl), null)) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (Thread.currentThread() == mod && loadsLeft.decrementAndGet() == 0) {
                    letTheGameRun();
                }
                return super.loadClass(name);
            }
        };
    }

    /** Takes Clarion's jar and LWJGL's. */
    public static void main(String[] paths) throws Exception {
        boolean hasRaced = true;
        for (int loadsFirst = 1; hasRaced; loadsFirst += STRIDE) {
            int loads = loadsFirst;
            FutureTask<Boolean> round = new FutureTask<>(() -> new Race(loads, paths[0], paths[1]).run());
            start(round);
            hasRaced = round.get(20, TimeUnit.SECONDS);
        }
    }

    private boolean run() throws Exception {
        mod.setContextClassLoader(mods);
        boolean isInstalled = true;
        try {
            mods.loadClass("dev.clarion.Clarion").getMethod("install").invoke(null);
        } catch (InvocationTargetException refused) {
            isInstalled = false;
            System.out.println(refused.getCause());
        }
        boolean hasRaced = loadsLeft.getAndSet(-1) <= 0;
        use.run();
        use.get();
        for (String name : CHANGED) {
            Class<?> loaded = mods.loadClass("org.lwjgl.opencl." + name);
            if (Arrays.toString(loaded.getDeclaredMethods()).contains("$stock") != isInstalled) {
                throw new AssertionError(name + " is not like the others");
            }
        }
        System.out.println(isInstalled ? "installed" : "refused");
        return hasRaced;
    }

    private Object useLwjgl() throws ClassNotFoundException {
        for (String name : new String[] {"opengl.GL43", "opengl.KHRDebugCallback", "opencl.CL11"}) {
            Class.forName("org.lwjgl." + name, false, mods);
        }
        return null;
    }

    private void letTheGameRun() {
        Thread game = start(use);
        while (game.getState() == Thread.State.RUNNABLE) {
            Thread.yield();
        }
    }

    private static Thread start(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
