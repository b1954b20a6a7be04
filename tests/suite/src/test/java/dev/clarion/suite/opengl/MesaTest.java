package dev.clarion.suite.opengl;

import static org.lwjgl.opengl.GL11.*;
import static org.lwjgl.opengl.KHRDebug.*;

import dev.clarion.suite.rig.CheckedTest;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Stock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.lwjgl.LWJGLException;
import org.lwjgl.opengl.ContextAttribs;
import org.lwjgl.opengl.ContextCapabilities;
import org.lwjgl.opengl.Display;
import org.lwjgl.opengl.DisplayMode;
import org.lwjgl.opengl.GLContext;
import org.lwjgl.opengl.PixelFormat;

/** A test with a debug context of Mesa's. */
abstract class MesaTest extends CheckedTest {
    final Heard<String> heard = new Heard<>();

    @BeforeEach
    final void createContext() throws Exception {
        openDisplay();
        // Mesa lacks AMD_debug_output, but keeps a callback and its parameter whatever their shape.
        ContextCapabilities functions = GLContext.getCapabilities();
        Stock.field("opengl.ContextCapabilities", "glDebugMessageCallbackAMD")
                .set(functions, Stock.field("opengl.ContextCapabilities", "glDebugMessageCallback").get(functions));
    }

    @AfterEach
    final void destroyContext() {
        Display.destroy();
    }

    static void openDisplay() throws LWJGLException {
        Display.setDisplayMode(new DisplayMode(64, 64));
        Display.create(new PixelFormat(), new ContextAttribs().withDebug(true));
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }

    static void insert(String text) {
        glDebugMessageInsert(
                GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, Variant.ID, GL_DEBUG_SEVERITY_HIGH, text);
    }
}
