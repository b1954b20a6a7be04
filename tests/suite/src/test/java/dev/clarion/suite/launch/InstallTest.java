package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Api;
import dev.clarion.Clarion;
import dev.clarion.InstallException;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Installation;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.Sys;
import org.lwjgl.opencl.CLEventCallback;

/** Installing works once and from anywhere, or says why not and leaves stock as it was. */
class InstallTest {
    @Test
    void isIdempotentAndThreadSafe() {
        assertEquals(emptyList(), Child.messages(Child.withoutAgent(InstallsFromManyThreads.class).succeeds()));
    }

    @Test
    void isHarmlessUnderTheAgent() {
        assertEquals(emptyList(), Child.messages(Child.withAgent(InstallsFromManyThreads.class).succeeds()));
    }

    @Test
    void theAgentCopesWithThreadsThatLoadLwjglAtOnce() {
        assertEquals(emptyList(), Child.messages(Child.withAgent(LoadsFromManyThreads.class).succeeds()));
    }

    @Test
    void itIsInTimeAfterAGameHasProbedForOpenCLsClasses() {
        Child.withoutAgent(ProbesFirst.class).succeeds();
    }

    @Test
    void aMailboxInstallsOnFirstUse() {
        Child.withoutAgent(OpensAMailbox.class).succeeds();
    }

    @Test
    void aCallbackCanBeMadeBeforeAnythingElse() {
        Child.withAgent(MakesACallbackFirst.class).succeeds();
    }

    @Test
    void aGameWithoutOpenCLIsNotAffected() {
        assertEquals("", Child.withAgent(NeverUsesOpenCL.class).succeeds());
    }

    @ParameterizedTest
    @ValueSource(strings = {"context", "callback"})
    void tooLateForOpenCLItStillGetsOpenGL(String used) {
        String message = Child.withoutAgent(LateForOpenCL.class, used).succeeds();
        assertMentions(message, "org.lwjgl.opencl.", "-javaagent");
    }

    @Test
    @EnabledOnOs(OS.WINDOWS)
    void aUsersNameMayLieOutsideTheCodePage(@TempDir Path folder) throws Exception {
        Path home = Files.createDirectory(folder.resolve("\u7528\u6237"));
        Child.withoutAgent(OpensAMailbox.class).environment("LOCALAPPDATA", home).environment("TMP", home).succeeds();
    }

    @ParameterizedTest
    @CsvSource({"CL12,clLinkProgram", "CallbackUtil,getPrintfCallback"})
    void anLwjglThatDoesNotMatchIsRefused(String className, String method, @TempDir Path folder) throws Exception {
        Path altered = lwjglWithout(className, method, folder);
        String message = Child.withoutAgent(Refused.class, "install").firstOnClassPath(altered).succeeds();
        assertMentions(message, className, "2.9");
        List<String> printed = Child.messages(Child.withAgent(Refused.class).firstOnClassPath(altered).succeeds());
        assertEquals(1, printed.size(), printed::toString);
        assertMentions(printed.get(0), className);
    }

    /** A copy of lwjgl.jar in which one method has another name of the same length. */
    private static Path lwjglWithout(String className, String method, Path folder) throws Exception {
        Path original = Paths.get(Sys.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path copy = Files.copy(original, folder.resolve("altered-lwjgl.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(copy, (ClassLoader) null)) {
            Path file = jar.getPath("org/lwjgl/opencl/" + className + ".class");
            String bytes = new String(Files.readAllBytes(file), ISO_8859_1);
            Files.write(file, bytes.replace(method, method.toUpperCase(Locale.ROOT)).getBytes(ISO_8859_1));
        }
        return copy;
    }

    static final class ProbesFirst {
        public static void main(String[] arguments) throws Exception {
            for (String name : new String[] {"CLPlatform", "CLContext", "CLMem", "CLEvent"}) {
                Class.forName("org.lwjgl.opencl." + name);
            }
            Clarion.install();
            assertEquals(64, new Rig().buffer(64).getInfoSize(CL_MEM_SIZE));
        }
    }

    static final class InstallsFromManyThreads {
        public static void main(String[] arguments) throws Exception {
            Threads.race(8, index -> {
                Clarion.install();
                assertTrue(Clarion.isInstalled(Api.OPENCL) && Clarion.isInstalled(Api.OPENGL));
            });
            Installation.assertClarionDelivers();
            Clarion.install();
            Installation.assertClarionDelivers();
        }
    }

    static final class LoadsFromManyThreads {
        public static void main(String[] arguments) throws Exception {
            List<String> names = asList("opencl.CL", "opencl.CL10", "opencl.CL11", "opencl.CallbackUtil",
                    "opencl.CLObjectRegistry", "opencl.OpenCLException", "opengl.GL43", "opengl.KHRDebugCallback");
            Threads.race(names.size(),
                    index -> assertDoesNotThrow(() -> Class.forName("org.lwjgl." + names.get(index))));
            Installation.assertClarionDelivers();
        }
    }

    static final class OpensAMailbox {
        public static void main(String[] arguments) {
            assertFalse(Clarion.isInstalled(Api.OPENCL));
            try (Mailbox mailbox = new Mailbox()) {
                mailbox.onComplete(new Rig().finishedUpload(), (event, status) -> { });
                Await.drained(1, mailbox);
            }
            Installation.assertClarionDelivers();
        }
    }

    static final class MakesACallbackFirst {
        public static void main(String[] arguments) {
            CountDownLatch heard = new CountDownLatch(1);
            CLEventCallback early = onEvent(heard::countDown);
            listen(new Rig().finishedUpload(), early);
            Await.latch(heard);
            Installation.assertClarionDelivers();
        }
    }

    static final class NeverUsesOpenCL {
        public static void main(String[] arguments) {
            assertEquals(16, BufferUtils.createByteBuffer(16).capacity());
            for (Thread thread : Thread.getAllStackTraces().keySet()) assertFalse(thread.getName().contains("Clarion"));
        }
    }

    static final class LateForOpenCL {
        public static void main(String[] arguments) {
            Sys.initialize();
            assertNotNull(arguments[0].equals("context") ? new Rig() : onEvent(() -> { }));
            printRefusal();
            assertTrue(Clarion.isInstalled(Api.OPENGL));
            Installation.assertStockDelivers();
        }
    }

    static final class Refused {
        public static void main(String[] arguments) {
            if (arguments.length > 0) printRefusal();
            Installation.assertStockDelivers();
        }
    }

    private static void printRefusal() {
        assertThrows(InstallException.class, Clarion::install);
        System.out.println(assertThrows(InstallException.class, Clarion::install).getMessage());
    }
}
