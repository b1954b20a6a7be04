package launcher;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Stacks class loaders as game launchers and mod loaders do. Each argument is one step: {@code child=PATH},
 * {@code child-first=PATH}, {@code wrapper=PATH} and {@code scripts=PATH} add a loader, {@code up} goes back to the one
 * before, {@code natives=FOLDER} tells LWJGL where its libraries are, {@code load=CLASS} loads a class, and
 * {@code run=CLASS} calls a main method.
 */
public final class Launcher {
    private Launcher() {
    }

    public static void main(String[] steps) throws Exception {
        Deque<ClassLoader> loaders = new ArrayDeque<>();
        loaders.push(Launcher.class.getClassLoader());
        for (String step : steps) {
            String[] parts = step.split("=", 2);
            switch (parts[0]) {
                case "child":
                    loaders.push(new URLClassLoader(urls(parts[1]), loaders.peek()));
                    break;
                case "child-first":
                    loaders.push(new ChildFirst(urls(parts[1]), loaders.peek()));
                    break;
                case "wrapper":
                    loaders.push(new Wrapper(urls(parts[1]), loaders.peek()));
                    break;
                case "scripts":
                    loaders.push(new Scripts(urls(parts[1]), loaders.peek()));
                    break;
                case "load":
                    loaders.peek().loadClass(parts[1]);
                    break;
                case "up":
                    loaders.pop();
                    break;
                case "natives":
                    System.setProperty("org.lwjgl.librarypath", parts[1]);
                    break;
                case "run":
                    Thread.currentThread().setContextClassLoader(loaders.peek());
                    loaders.peek().loadClass(parts[1]).getMethod("main", String[].class)
                            .invoke(null, (Object) new String[0]);
                    break;
                default:
                    throw new IllegalArgumentException(step);
            }
        }
    }

    static URL[] urls(String path) throws IOException {
        String[] entries = path.split(File.pathSeparator);
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        return urls;
    }

    /** Like Starsector's, it lets its classes name neither files nor reflection. */
    private static final class Scripts extends URLClassLoader {
        Scripts(URL[] urls, ClassLoader parent) {
            super(urls, parent);
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (name.matches("java\\.(io\\.(RandomAccess)?File|nio\\.file\\.File|lang\\.reflect\\.).*")) {
                throw new SecurityException("scripts may use neither files nor reflection");
            }
            return super.loadClass(name);
        }
    }

    private static final class ChildFirst extends URLClassLoader {
        ChildFirst(URL[] urls, ClassLoader parent) {
            super(urls, parent);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded != null ? loaded : findClass(name);
            } catch (ClassNotFoundException notHere) {
                return super.loadClass(name, resolve);
            }
        }
    }
}
