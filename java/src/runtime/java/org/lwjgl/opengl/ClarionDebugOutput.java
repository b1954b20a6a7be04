package org.lwjgl.opengl;

import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.lwjgl.BufferChecks;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Tokens;
import org.lwjgl.clarion.Wire;

/** The debug handlers of one OpenGL context. */
public final class ClarionDebugOutput {
    static final int KHR = 0;
    static final int ARB = 1;
    static final int AMD = 2;

    private static final Map<ContextCapabilities, ClarionDebugOutput> CONTEXTS = new WeakHashMap<>();
    private static final AtomicBoolean HAS_TOLD_OF_NO_OUTPUT = new AtomicBoolean();

    /** For each extension, the token that the driver has, or 0. */
    private final long[] tokens = new long[3];
    private int mailbox;
    /** The driver then calls Clarion also while the game has no handler. */
    private boolean reportsErrors;

    private ClarionDebugOutput() {
    }

    public static void message(Object handler, int source, int type, int id, int severity, String text) {
        if (handler instanceof KHRDebugCallback.Handler) {
            ((KHRDebugCallback.Handler) handler).handleMessage(source, type, id, severity, text);
        } else {
            ((ARBDebugOutputCallback.Handler) handler).handleMessage(source, type, id, severity, text);
        }
    }

    public static void amdMessage(Object handler, int id, int category, int severity, String text) {
        ((AMDDebugOutputCallback.Handler) handler).handleMessage(id, category, severity, text);
    }

    /** Sends the current context's messages to a mailbox, those of later handlers too. */
    public static void route(int mailbox) {
        ClarionDebugOutput context = current();
        context.mailbox = mailbox;
        for (long token : context.tokens) {
            if (token != 0) {
                Native.routeHandler(mailbox, token);
            }
        }
    }

    /** Undoes {@link #route}, unless another mailbox has taken the context over. */
    public static void unroute(int mailbox) {
        if (current().mailbox == mailbox) {
            route(0);
        }
    }

    /**
     * Sets or removes the current context's handler. {@code keeper} is LWJGL's record of the token: it deletes the one
     * that it had before, and the last one when the context is destroyed.
     */
    static void set(int extension, Object handler, long function, long trampoline, LongConsumer keeper) {
        BufferChecks.checkFunctionAddress(function);
        ClarionDebugOutput context = current();
        long token = context.tokens[extension];
        if (handler == null) {
            token = 0;
        } else if (token != 0) {
            Slots.replace(token, handler);
        } else {
            token = Tokens.take();
            Slots.put(token, handler, null);
            Native.arm(token, Wire.GL_DEBUG | Labels.ofSite(handler), 0, 0, false);
            Native.routeHandler(context.mailbox, token);
        }
        // The three extensions' functions take the same arguments, so one of LWJGL's natives serves for all.
        GL43.nglDebugMessageCallback(token == 0 && !context.reportsErrors ? 0 : trampoline, token, function);
        // Only now, so that the old handler lives for as long as the driver has it.
        if (token != context.tokens[extension]) {
            context.tokens[extension] = token;
            keeper.accept(token);
        }
    }

    /** Turns synchronous debug output on, the first time that a context is current. */
    static void reportErrors() {
        ClarionDebugOutput context = current();
        if (context.reportsErrors) {
            return;
        }
        context.reportsErrors = true;
        ContextCapabilities has = GLContext.getCapabilities();
        if (has.OpenGL43 || has.GL_KHR_debug) {
            GL43.nglDebugMessageCallback(CallbackUtil.getDebugCallbackKHR(), 0, has.glDebugMessageCallback);
            GL11.glEnable(GL43.GL_DEBUG_OUTPUT);
            GL11.glEnable(GL43.GL_DEBUG_OUTPUT_SYNCHRONOUS);
        } else if (has.GL_ARB_debug_output) {
            GL43.nglDebugMessageCallback(CallbackUtil.getDebugOutputCallbackARB(), 0, has.glDebugMessageCallbackARB);
            GL11.glEnable(ARBDebugOutput.GL_DEBUG_OUTPUT_SYNCHRONOUS_ARB);
        } else if (has.GL_AMD_debug_output) {
            GL43.nglDebugMessageCallback(CallbackUtil.getDebugOutputCallbackAMD(), 0, has.glDebugMessageCallbackAMD);
        } else if (!HAS_TOLD_OF_NO_OUTPUT.getAndSet(true)) {
            System.err.println("Clarion: this OpenGL context has no debug output, so its errors are not reported; "
                    + "that needs KHR_debug, ARB_debug_output or AMD_debug_output");
        }
    }

    private static synchronized ClarionDebugOutput current() {
        return CONTEXTS.computeIfAbsent(GLContext.getCapabilities(), capabilities -> new ClarionDebugOutput());
    }
}
