package dev.clarion.suite.opengl;

import static org.lwjgl.opengl.GL11.*;
import static org.lwjgl.opengl.KHRDebug.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Census;
import java.util.function.Consumer;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opengl.AMDDebugOutput;
import org.lwjgl.opengl.AMDDebugOutputCallback;
import org.lwjgl.opengl.ARBDebugOutput;
import org.lwjgl.opengl.ARBDebugOutputCallback;
import org.lwjgl.opengl.GL43;
import org.lwjgl.opengl.KHRDebug;
import org.lwjgl.opengl.KHRDebugCallback;

/** The four calls that set a debug handler. */
enum Variant {
    KHR, CORE, ARB, AMD;

    static final int ID = 7;

    /** Sets a handler, which the census watches, and which checks the fields that the tests send. */
    void set(Census census, Consumer<String> body) {
        KHRDebugCallback.Handler khr = (source, type, id, severity, text) -> {
            if (id == ID && (source != GL_DEBUG_SOURCE_APPLICATION || type != GL_DEBUG_TYPE_OTHER)) {
                throw new AssertionError("source " + source + ", type " + type);
            }
            if (severity != GL_DEBUG_SEVERITY_HIGH) throw new AssertionError("severity " + severity);
            body.accept(text);
        };
        if (this == KHR) KHRDebug.glDebugMessageCallback(new KHRDebugCallback(census.watch(khr)));
        if (this == CORE) GL43.glDebugMessageCallback(new KHRDebugCallback(census.watch(khr)));
        if (this == ARB) {
            ARBDebugOutputCallback.Handler arb = khr::handleMessage;
            ARBDebugOutput.glDebugMessageCallbackARB(new ARBDebugOutputCallback(census.watch(arb)));
        }
        if (this == AMD) {
            AMDDebugOutputCallback.Handler amd = (id, category, severity, text) -> {
                if (id != ID) throw new AssertionError("id " + id);
                khr.handleMessage(GL_DEBUG_SOURCE_APPLICATION, category, id, severity, text);
            };
            AMDDebugOutput.glDebugMessageCallbackAMD(new AMDDebugOutputCallback(census.watch(amd)));
        }
    }

    void remove() {
        if (this == KHR) KHRDebug.glDebugMessageCallback(null);
        if (this == CORE) GL43.glDebugMessageCallback(null);
        if (this == ARB) ARBDebugOutput.glDebugMessageCallbackARB(null);
        if (this == AMD) AMDDebugOutput.glDebugMessageCallbackAMD(null);
    }

    /** Has native threads call what Mesa was last given, as a driver with asynchronous output does. */
    void send(DriverThreads threads, byte[] message, int length, int times) {
        int[] fields = this == AMD
                ? new int[] {ID, GL_DEBUG_TYPE_OTHER, GL_DEBUG_SEVERITY_HIGH, length}
                : new int[] {GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, ID, GL_DEBUG_SEVERITY_HIGH, length};
        threads.debugMessage(
                pointer(GL_DEBUG_CALLBACK_FUNCTION), pointer(GL_DEBUG_CALLBACK_USER_PARAM), fields, message, times);
    }

    private static long pointer(int name) {
        return MemoryUtil.getAddress0(glGetPointer(name, 1));
    }
}
