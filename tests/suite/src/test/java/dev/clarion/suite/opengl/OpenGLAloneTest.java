package dev.clarion.suite.opengl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opengl.KHRDebug.*;

import dev.clarion.Api;
import dev.clarion.Clarion;
import dev.clarion.InstallException;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Census;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Installation;
import dev.clarion.suite.rig.Rig;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.LWJGLException;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opengl.Display;
import org.lwjgl.opengl.KHRDebugCallback;

/** The OpenGL half stands without the OpenCL half. */
class OpenGLAloneTest {
    @ParameterizedTest
    @ValueSource(strings = {"agent", "install"})
    void aGameThatUsesOnlyOpenGLLoadsNoOpenCLLibrary(String way) {
        Child game = way.equals("agent") ? Child.withAgent(Game.class, way) : Child.withoutAgent(Game.class, way);
        game.option("-Dfile.encoding=ISO-8859-1").succeeds();
    }

    @Test
    void aModThatIsTooLateForOpenCLGetsOpenGL() {
        Child.withoutAgent(LateMod.class).succeeds();
    }

    @Test
    void aCallbackThatWasMadeBeforeInstallingWorks() {
        Child.withoutAgent(EarlyCallback.class).succeeds();
    }

    @ParameterizedTest
    @EnumSource(names = {"KHR", "ARB"})
    void aLateModTakesOverAHandlerThatIsSetAlready(Variant variant) {
        Child.withoutAgent(EarlyHandler.class, variant).succeeds();
    }

    static final class EarlyHandler {
        public static void main(String[] arguments) throws Exception {
            MesaTest.openDisplay();
            Heard<String> heard = new Heard<>();
            Variant variant = Variant.valueOf(arguments[0]);
            (variant == Variant.KHR ? Variant.ARB : Variant.KHR).set(new Census(), text -> fail("it was replaced"));
            variant.set(new Census(), heard::add);
            Clarion.install();
            try (Mailbox mailbox = new Mailbox()) {
                mailbox.routeOpenGL();
                MesaTest.insert("late");
                assertEquals(1, mailbox.drain());
            }
            assertEquals("late", heard.awaitOne());
            Display.destroy();
        }
    }

    static final class EarlyCallback {
        public static void main(String[] arguments) throws Exception {
            MesaTest.openDisplay();
            Heard<String> heard = new Heard<>();
            KHRDebugCallback early = new KHRDebugCallback((source, type, id, severity, text) -> heard.add(text));
            Clarion.install(Api.OPENGL);
            glDebugMessageCallback(early);
            MesaTest.insert("early");
            assertEquals("early", heard.awaitOne());
            Display.destroy();
        }
    }

    static final class Game {
        public static void main(String[] arguments) throws Exception {
            if (arguments[0].equals("install")) Clarion.install();
            assertRoutesMessages();
            assertFalse(new String(Files.readAllBytes(Paths.get("/proc/self/maps")), UTF_8).contains("libOpenCL"));
        }
    }

    static final class LateMod {
        public static void main(String[] arguments) throws Exception {
            Rig.platform();
            assertThrows(InstallException.class, Clarion::install);
            assertRoutesMessages();
            Installation.assertStockDelivers();
        }
    }

    private static void assertRoutesMessages() throws LWJGLException {
        MesaTest.openDisplay();
        Heard<String> heard = new Heard<>();
        try (Mailbox mailbox = new Mailbox()) {
            Variant.KHR.set(new Census(), heard::add);
            mailbox.routeOpenGL();
            ByteBuffer text = MemoryUtil.encodeUTF8("größe");
            glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, GL_DEBUG_SEVERITY_HIGH, text);
            assertEquals(1, mailbox.drain());
        }
        assertEquals("größe", heard.awaitOne());
        assertTrue(Clarion.isInstalled(Api.OPENGL));
        Display.destroy();
    }
}
