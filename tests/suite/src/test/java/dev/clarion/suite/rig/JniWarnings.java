package dev.clarion.suite.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the complaints of -Xcheck:jni, which the JVM prints past System.out and copies to {@code suite.vmLog}. */
final class JniWarnings {
    /**
     * LWJGL and JDK 8 leave exceptions unchecked after their own variadic calls. Rust can make only the forms that end
     * in A, so complaints about the others are not about Clarion. Nor are those about the JDK's list of classes.
     */
    private static final Pattern WARNING = Pattern.compile("in native method(?!.* from Call\\w+MethodV?\\b)"
            + "|JNI local refs(?![\\s\\S]{0,4000}sun\\.instrument\\.)|Calling other JNI");
    private static final String LOG = System.getProperty("suite.vmLog", "")
            .replace("%p", "pid" + ManagementFactory.getRuntimeMXBean().getName().split("@")[0]);
    private static int checked;

    private JniWarnings() {}

    static void assertNoneSinceLastCheck() throws IOException {
        String log = new String(Files.readAllBytes(Paths.get(LOG)), ISO_8859_1);
        String fresh = log.substring(checked);
        checked = log.length();
        assertNoneIn(fresh);
    }

    static void assertNoneIn(String output) {
        Matcher warning = WARNING.matcher(output);
        assertFalse(warning.find(), () -> "-Xcheck:jni complained " + output.substring(warning.start()));
    }
}
