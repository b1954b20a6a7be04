package dev.clarion.suite.opengl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Stock;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.lwjgl.opengl.Display;
import org.lwjgl.opengl.GL11;
import org.lwjgl.opengl.GL43;
import org.lwjgl.opengl.GLContext;
import org.lwjgl.opengl.KHRDebugCallback;

/** The option {@code errors}, in a context that was not made for debugging. */
class ErrorsTest {
    @Test
    void anErrorIsPrintedOnceWithItsLineAndTheGameSeesItAsBefore() {
        String output = Child.withAgentOptions("errors", Faulty.class).succeeds();
        assertEquals(Arrays.asList("GL_INVALID_ENUM", "GL_INVALID_VALUE", "GL_INVALID_VALUE"),
                Child.messages(output).stream().limit(3).map(line -> line.split(" ")[1]).collect(toList()));
        assertMentions(output, "glEnable", "Faulty.enableNonsense(ErrorsTest.java:", "errors: 100 x GL_INVALID_ENUM");
    }

    @Test
    void aContextWithoutDebugOutputIsNamedOnce() {
        String output = Child.withAgentOptions("errors", Plain.class).environment("MESA_GL_VERSION_OVERRIDE", "2.1")
                .environment("MESA_EXTENSION_OVERRIDE", "-GL_KHR_debug -GL_ARB_debug_output").succeeds();
        assertEquals(1, Child.messages(output).size(), output);
        assertMentions(output, "no debug output");
    }

    @Test
    void theOlderExtensionServesToo() {
        assertMentions(Child.withAgentOptions("errors", Older.class).succeeds(), "errors: 1 x GL_INVALID_ENUM");
    }

    static final class Faulty {
        public static void main(String[] arguments) throws Exception {
            Display.create();
            for (int i = 0; i < 100; i++) enableNonsense();
            Heard<String> heard = new Heard<>();
            GL43.glDebugMessageCallback(new KHRDebugCallback((source, type, id, severity, text) -> heard.add(text)));
            GL11.glLineWidth(-1);
            GL43.glDebugMessageCallback(null);
            GL11.glPointSize(-1);
            assertEquals(1, heard.size());
            Display.destroy();
        }

        static void enableNonsense() {
            GL11.glEnable(0x1234);
            assertEquals(GL11.GL_INVALID_ENUM, GL11.glGetError());
        }
    }

    /** Mesa cannot offer ARB_debug_output alone, so LWJGL is told that it does, and Clarion starts over. */
    static final class Older {
        public static void main(String[] arguments) throws Exception {
            MesaTest.openDisplay();
            ((Map<?, ?>) Stock.field("opengl.ClarionDebugOutput", "CONTEXTS").get(null)).clear();
            GL43.glDebugMessageCallback(null);
            Stock.field("opengl.ContextCapabilities", "OpenGL43").set(GLContext.getCapabilities(), false);
            Stock.field("opengl.ContextCapabilities", "GL_KHR_debug").set(GLContext.getCapabilities(), false);
            Faulty.enableNonsense();
            Display.makeCurrent();
            Faulty.enableNonsense();
        }
    }

    static final class Plain {
        public static void main(String[] arguments) throws Exception {
            for (int i = 0; i < 2; i++) {
                Display.create();
                assertEquals(GL11.GL_NO_ERROR, GL11.glGetError());
                Faulty.enableNonsense();
                Display.destroy();
            }
        }
    }
}
