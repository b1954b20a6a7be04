package dev.clarion.bench.lwjgl2;

import dev.clarion.Api;
import dev.clarion.Clarion;
import java.nio.ByteBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opengl.ContextAttribs;
import org.lwjgl.opengl.Display;
import org.lwjgl.opengl.DisplayMode;
import org.lwjgl.opengl.GL11;
import org.lwjgl.opengl.KHRDebug;
import org.lwjgl.opengl.KHRDebugCallback;
import org.lwjgl.opengl.PixelFormat;

/** OpenGL debug messages, made by {@code glDebugMessageInsert} in a real context. */
public class DebugMessages extends Messages {
    private static final int SOURCE = KHRDebug.GL_DEBUG_SOURCE_APPLICATION;
    private static final int TYPE = KHRDebug.GL_DEBUG_TYPE_OTHER;
    private static final int SEVERITY = KHRDebug.GL_DEBUG_SEVERITY_HIGH;

    private final ByteBuffer text = BufferUtils.createByteBuffer(TEXT.length());

    public DebugMessages() throws LWJGLException {
        text.put(TERMINATED, 0, TEXT.length()).flip();
        Display.setDisplayMode(new DisplayMode(64, 64));
        Display.create(new PixelFormat(), new ContextAttribs().withDebug(true));
        GL11.glEnable(KHRDebug.GL_DEBUG_OUTPUT_SYNCHRONOUS);
        KHRDebug.glDebugMessageCallback(new KHRDebugCallback((source, type, id, severity, message) -> hear(message)));
        if (Rig.EXPECTS_CLARION && !Clarion.isInstalled(Api.OPENGL)) {
            throw new IllegalStateException("Clarion is not installed");
        }
    }

    @Override
    void send() {
        for (int i = 0; i < BATCH; i++) {
            KHRDebug.glDebugMessageInsert(SOURCE, TYPE, 1, SEVERITY, text);
        }
    }

    /** The OpenGL driver's own share. */
    public static final class NoCallback extends DebugMessages {
        public NoCallback() throws LWJGLException {
            KHRDebug.glDebugMessageCallback(null);
        }

        @Override
        protected boolean hasHandlers() {
            return false;
        }
    }

    /** Mesa has no asynchronous output, so a native thread calls the function that Mesa was given. */
    public static final class FromThread extends DebugMessages {
        private final int[] fields = {SOURCE, TYPE, 1, SEVERITY, TEXT.length()};
        private final long function = pointer(KHRDebug.GL_DEBUG_CALLBACK_FUNCTION);
        private final long parameter = pointer(KHRDebug.GL_DEBUG_CALLBACK_USER_PARAM);

        public FromThread() throws LWJGLException {}

        private static long pointer(int name) {
            return MemoryUtil.getAddress(GL11.glGetPointer(name, 1));
        }

        @Override
        void send() {
            senders.debugMessage(function, parameter, fields, TERMINATED, BATCH);
        }
    }
}
