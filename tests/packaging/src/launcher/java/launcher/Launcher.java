package launcher;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Stacks class loaders as game launchers and mod loaders do. Each argument is one step: {@code child=PATH} and
 * {@code child-first=PATH} add a loader, {@code up} goes back to its parent, {@code natives=FOLDER} tells LWJGL
 * where its libraries are, and {@code run=CLASS} calls a main method.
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

    private static URL[] urls(String path) throws IOException {
        String[] entries = path.split(File.pathSeparator);
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        return urls;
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
