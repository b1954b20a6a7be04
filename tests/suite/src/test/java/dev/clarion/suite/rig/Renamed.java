package dev.clarion.suite.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import java.util.Scanner;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** Makes handlers whose class has a name that Java source, and some file systems, could not spell. */
public final class Renamed extends ClassLoader {
    private Renamed() {
        super(Renamed.class.getClassLoader());
    }

    public static CLEventCallback handlerCalled(String name) throws Exception {
        String original = Template.class.getName().replace('.', '/');
        byte[] bytes;
        try (Scanner file = new Scanner(Template.class.getResourceAsStream("/" + original + ".class"), "ISO-8859-1")) {
            bytes = file.useDelimiter("\\A").next().replace(constant(original), constant(name)).getBytes(ISO_8859_1);
        }
        return (CLEventCallback) new Renamed().defineClass(name, bytes, 0, bytes.length).getConstructor().newInstance();
    }

    /** A short text as a class file holds it, with one character for each byte. */
    private static String constant(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return "\0" + (char) bytes.length + new String(bytes, ISO_8859_1);
    }

    public static final class Template extends CLEventCallback {
        @Override
        protected void handleMessage(CLEvent event, int status) {
            assertEquals(CL_COMPLETE, status);
        }
    }
}
