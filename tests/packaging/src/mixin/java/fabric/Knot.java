package fabric;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import org.spongepowered.asm.launch.MixinBootstrap;
import org.spongepowered.asm.mixin.MixinEnvironment;
import org.spongepowered.asm.mixin.Mixins;

/** Like Fabric's loader: it locks each class name, and has the real Mixin change what it defines. */
public final class Knot extends URLClassLoader {
    static Knot instance;

    static {
        registerAsParallelCapable();
    }

    private Knot(URL[] urls) {
        super(urls, Knot.class.getClassLoader());
    }

    /** Takes the class path, a configuration of mixins, and main classes. */
    public static void main(String[] arguments) throws Exception {
        String[] path = arguments[0].split(File.pathSeparator);
        URL[] urls = new URL[path.length];
        for (int index = 0; index < path.length; index++) {
            urls[index] = new File(path[index]).toURI().toURL();
        }
        instance = new Knot(urls);
        Thread.currentThread().setContextClassLoader(instance);
        MixinBootstrap.init();
        Mixins.addConfiguration(arguments[1]);
        Service.begin();
        for (String main : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            instance.loadClass(main).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = read(name);
        if (name.startsWith("org.lwjgl.")) {
            code = Service.transformer.transformClass(MixinEnvironment.getCurrentEnvironment(), name, code);
        }
        return defineClass(name, code, 0, code.length);
    }

    byte[] read(String name) throws ClassNotFoundException {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
