package launcher;

import java.net.URL;
import java.net.URLClassLoader;

/** Like LaunchWrapper's loader: it has no parent, locks itself as a whole, and passes LWJGL on to another. */
class Wrapper extends URLClassLoader {
    private final ClassLoader application;

    Wrapper(URL[] urls, ClassLoader application) {
        super(urls, null);
        this.application = application;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.startsWith("org.lwjgl.") ? application.loadClass(name) : super.findClass(name);
    }
}
