package dev.clarion.suite.opengl3;

import static dev.clarion.suite.rig.Child.assertMentions;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.glfw.GLFW.*;
import static org.lwjgl.opengl.GL43.*;

import dev.clarion.suite.rig.Child;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.lwjgl.opengl.GL;
import org.lwjgl.opengl.GLDebugMessageCallback;

/** The option {@code errors} for OpenGL on LWJGL 3. */
class ErrorsTest {
    @Test
    void eachContextReportsBesideTheGamesHandlerWheneverThatIsSetOrCleared() {
        String output = Child.withAgentOptions("errors", Game.class, "faulty").succeeds();
        for (String place : asList("before", "beside", "after")) {
            assertMentions(output, "errors: 2 x GL_INVALID_ENUM, at " + Game.class.getName() + "." + place);
        }
    }

    @Test
    void aCorrectGameGetsNoReport() {
        assertEquals(emptyList(), Child.messages(Child.withAgentOptions("errors", Game.class).succeeds()));
    }

    @Test
    void withNoOptionOpenGlIsUntouched() {
        assertEquals(emptyList(), Child.messages(Child.withAgent(Game.class, "faulty", "plain").succeeds()));
    }

    static final class Game {
        public static void main(String[] arguments) {
            assertTrue(glfwInit());
            for (int context = 0; context < 2; context++) {
                glfwMakeContextCurrent(glfwCreateWindow(64, 64, "", 0, 0));
                GL.createCapabilities();
                assertEquals(arguments.length < 2, glIsEnabled(GL_DEBUG_OUTPUT));
                glClear(GL_COLOR_BUFFER_BIT);
                if (arguments.length > 0) misbehave();
            }
        }

        private static void misbehave() {
            List<Long> heard = new ArrayList<>();
            GLDebugMessageCallback handler =
                    GLDebugMessageCallback.create((source, type, id, severity, length, text, data) -> heard.add(data));
            before();
            assertEquals(0, glGetPointer(GL_DEBUG_CALLBACK_FUNCTION));
            glEnable(GL_DEBUG_OUTPUT);
            glDebugMessageCallback(handler, 7);
            GL.createCapabilities();
            beside();
            assertEquals(handler.address(), glGetPointer(GL_DEBUG_CALLBACK_FUNCTION));
            assertEquals(7, glGetPointer(GL_DEBUG_CALLBACK_USER_PARAM));
            glDebugMessageCallback(null, 0);
            handler.free();
            after();
            assertEquals(asList(7L), heard);
            assertEquals(GL_INVALID_ENUM, glGetError());
        }

        private static void before() {
            glEnable(1);
        }

        private static void beside() {
            glEnable(2);
        }

        private static void after() {
            glEnable(3);
        }
    }
}
