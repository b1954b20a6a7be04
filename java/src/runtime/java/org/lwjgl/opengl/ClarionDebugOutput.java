package org.lwjgl.opengl;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.lwjgl.MemoryUtil;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.FirstUse;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Wire;

/**
 * The debug handlers of one OpenGL context. LWJGL keeps a JNI reference to each, as on stock. Its natives that give one
 * to the driver, and the one that deletes it, lead here.
 */
public final class ClarionDebugOutput {
    /** In the order of {@link Wire#GL_KHR} and its like. */
    private static final String[] EXTENSIONS = {"KHR", "ARB", "AMD"};
    private static final Map<ContextCapabilities, ClarionDebugOutput> CONTEXTS = new WeakHashMap<>();
    /** By LWJGL's references. */
    private static final Map<Long, ClarionDebugOutput> OWNERS = new HashMap<>();

    /** For each extension, the token that the driver has, or 0. */
    private final long[] tokens = new long[EXTENSIONS.length];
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
        takeOverEarlierHandlers();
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

    /** Called from Rust in place of {@code nglDebugMessageCallback} and its twins. {@code reference} may be 0. */
    static void set(int extension, long callback, long reference, long function) {
        if (callback != 0 && callback != stockCallback(extension)) {
            // Somebody has a native callback of their own.
            Native.setDebugCallback(function, callback, reference);
            return;
        }
        FirstUse.note();
        ClarionDebugOutput context = current();
        long before = context.tokens[extension];
        long token = callback == 0 || reference == 0 ? 0 : context.tokenFor(before, reference);
        Native.setDebugCallback(
                function, token == 0 && !context.reportsErrors ? 0 : Native.debugTrampoline(extension), token);
        context.tokens[extension] = token;
        // Only now, so that the old handler lives for as long as the driver has it.
        if (token != before) {
            Native.cancel(before);
        }
    }

    /** Called from Rust. LWJGL deletes a reference to replace it in the current context, or with a destroyed one. */
    static void deleted(long reference) {
        ClarionDebugOutput owner;
        synchronized (ClarionDebugOutput.class) {
            owner = OWNERS.remove(reference);
        }
        if (owner != null && !owner.isCurrent()) {
            for (long token : owner.tokens) {
                Native.cancel(token);
            }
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
            set(Wire.GL_KHR, 0, 0, has.glDebugMessageCallback);
            GL11.glEnable(GL43.GL_DEBUG_OUTPUT);
            GL11.glEnable(GL43.GL_DEBUG_OUTPUT_SYNCHRONOUS);
        } else if (has.GL_ARB_debug_output) {
            set(Wire.GL_ARB, 0, 0, has.glDebugMessageCallbackARB);
            GL11.glEnable(ARBDebugOutput.GL_DEBUG_OUTPUT_SYNCHRONOUS_ARB);
        } else if (has.GL_AMD_debug_output) {
            set(Wire.GL_AMD, 0, 0, has.glDebugMessageCallbackAMD);
        } else {
            Errors.tellOfNoDebugOutput();
        }
    }

    private long tokenFor(long before, long reference) {
        Object handler = Native.referent(reference);
        synchronized (ClarionDebugOutput.class) {
            OWNERS.put(reference, this);
        }
        if (before != 0) {
            Slots.replace(before, handler);
            return before;
        }
        long token = Slots.take(handler, null);
        Native.arm(token, Wire.GL_DEBUG | Labels.ofSite(handler), 0, 0, false);
        Native.routeHandler(mailbox, token);
        return token;
    }

    /** Those that were set before Clarion was installed. KHR and ARB share one place in the driver. */
    private static void takeOverEarlierHandlers() {
        ContextCapabilities has = GLContext.getCapabilities();
        long[] functions = {has.glDebugMessageCallback, has.glDebugMessageCallbackARB, has.glDebugMessageCallbackAMD};
        for (int extension = 0; extension < EXTENSIONS.length; extension++) {
            Long reference = current().tokens[extension] != 0 ? null : stockReferences(extension).get(has);
            if (reference != null && (extension == Wire.GL_AMD || reference == driversUserData())) {
                set(extension, stockCallback(extension), reference, functions[extension]);
            }
        }
    }

    private static long driversUserData() {
        ByteBuffer data = GL11.glGetPointer(GL43.GL_DEBUG_CALLBACK_USER_PARAM, 1);
        return data == null ? 0 : MemoryUtil.getAddress0(data);
    }

    @SuppressWarnings("unchecked")
    private static Map<ContextCapabilities, Long> stockReferences(int extension) {
        try {
            Field references = CallbackUtil.class.getDeclaredField("contextUserParams" + EXTENSIONS[extension]);
            references.setAccessible(true);
            return (Map<ContextCapabilities, Long>) references.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This LWJGL does not show its debug handlers", e);
        }
    }

    private static long stockCallback(int extension) {
        return extension == Wire.GL_KHR ? CallbackUtil.getDebugCallbackKHR() : extension == Wire.GL_ARB
                ? CallbackUtil.getDebugOutputCallbackARB() : CallbackUtil.getDebugOutputCallbackAMD();
    }

    private boolean isCurrent() {
        try {
            return current() == this;
        } catch (RuntimeException noContext) {
            return false;
        }
    }

    private static synchronized ClarionDebugOutput current() {
        return CONTEXTS.computeIfAbsent(GLContext.getCapabilities(), capabilities -> new ClarionDebugOutput());
    }
}
