package dev.clarion.boot;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.security.AllPermission;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Reads class files, and what Clarion's jar carries. Shading leaves {@code META-INF} where it is, so each build has a
 * folder of its own there.
 */
final class Resources {
    private Resources() {
    }

    static byte[] own(String name) throws IOException {
        try (InputStream in = open(Resources.class.getClassLoader(), Build.FOLDER + name)) {
            return read(in);
        }
    }

    static byte[] classFile(ClassLoader loader, String name) throws IOException {
        try (InputStream in = open(loader, name + ".class")) {
            return read(in);
        }
    }

    /** The runtime's class files, by the names of their classes. */
    static Map<String, byte[]> runtime() throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (ZipInputStream zip =
                new ZipInputStream(open(Resources.class.getClassLoader(), Build.FOLDER + "runtime.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    classes.put(entry.getName().substring(0, entry.getName().lastIndexOf('.')), read(zip));
                }
            }
        }
        return classes;
    }

    private static InputStream open(ClassLoader loader, String name) throws IOException {
        InputStream in = loader.getResourceAsStream(name);
        if (in == null) {
            // A class loader answers null for what a security manager hides.
            if (System.getSecurityManager() != null) {
                System.getSecurityManager().checkPermission(new AllPermission());
            }
            throw new FileNotFoundException(name + " is missing");
        }
        return in;
    }

    static byte[] read(InputStream in) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream(in.available());
        byte[] chunk = new byte[16384];
        for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
            all.write(chunk, 0, count);
        }
        return all.toByteArray();
    }
}
