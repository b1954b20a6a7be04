package dev.clarion.boot;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.function.UnaryOperator;

/** Gives the name of the jar or folder that a loaded class came from, in whichever class loader; "" if it has none. */
final class JarFinder implements UnaryOperator<String> {
    private final Instrumentation instrumentation;

    /** Without instrumentation, it finds only the classes that the calling thread's context loader sees. */
    JarFinder(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    @Override
    public String apply(String className) {
        for (Class<?> loaded : candidates(className)) {
            CodeSource source =
                    loaded.getName().equals(className) ? loaded.getProtectionDomain().getCodeSource() : null;
            if (source != null && source.getLocation() != null) {
                // LaunchWrapper gives the class file's own address inside the jar.
                return fileName(source.getLocation().toString().replaceFirst("!/.*", ""));
            }
        }
        return "";
    }

    private Class<?>[] candidates(String className) {
        try {
            return instrumentation != null ? instrumentation.getAllLoadedClasses()
                    : new Class<?>[] {Class.forName(className, false, Thread.currentThread().getContextClassLoader())};
        } catch (ClassNotFoundException | LinkageError unseen) {
            return new Class<?>[0];
        }
    }

    private static String fileName(String address) {
        try {
            return new File(new URI(address).getSchemeSpecificPart()).getName();
        } catch (URISyntaxException notEscaped) {
            return new File(address).getName();
        }
    }
}
