package org.lwjgl.opencl;

import java.util.function.Supplier;
import org.lwjgl.BufferChecks;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;
import org.lwjgl.clarion.Wire;

/**
 * A stock call that registers a handler. LWJGL checks and converts the arguments, but tells {@link CallbackUtil} only
 * the handler; this supplies what the callback is about, and frees the handler if the call throws.
 */
final class ClarionCall {
    /** The innermost call of each thread: a handler that runs inline may register in its turn. */
    private static final ThreadLocal<ClarionCall[]> CURRENT = ThreadLocal.withInitial(() -> new ClarionCall[1]);

    private final Object handler;
    private final CLObject subject;
    private final CLContext context;
    private long token;

    private ClarionCall(Object handler, CLObject subject, CLContext context) {
        this.handler = handler;
        this.subject = subject;
        this.context = context;
    }

    static int build(CLProgram program, CLProgramCallback handler, Supplier<Integer> stock) {
        return ClarionAnswers.isGone(program)
                ? CL10.CL_INVALID_PROGRAM : new ClarionCall(handler, program, program.getParent()).run(stock);
    }

    /** The callback is held back until the program that it must be given exists. */
    static CLProgram link(CLContext context, CLLinkProgramCallback handler, Supplier<CLProgram> stock) {
        ClarionCall call = new ClarionCall(handler, null, context);
        CLProgram program = call.run(stock);
        if (call.token != 0) {
            Native.linked(call.token, program.isValid() ? program : null, program.getPointerUnsafe());
        }
        return program;
    }

    /** APPLE's function takes the same arguments as OpenCL 1.1's, so one of LWJGL's natives serves for both. */
    static int destructor(CLMem buffer, CLMemObjectDestructorCallback handler, long function) {
        BufferChecks.checkFunctionAddress(function);
        long address = buffer.getPointer();
        long trampoline = handler.getPointer();
        long token = token(handler, buffer, buffer.getParent());
        int error = CL11.nclSetMemObjectDestructorCallback(address, trampoline, token, function);
        CallbackUtil.checkCallback(error, token);
        return error;
    }

    static CLContext createContext(PointerBuffer properties, CLContextCallback handler, Supplier<CLContext> stock) {
        // LWJGL throws for a missing platform only once the context exists, which nobody could then release.
        APIUtil.getCLPlatform(properties);
        return new ClarionCall(handler, null, null).run(stock);
    }

    /** A token for a call that Clarion makes itself. */
    static long token(Object handler, CLObject subject, CLContext context) {
        return new ClarionCall(handler, subject, context).arm();
    }

    /** A token for the handler of the stock call that is under way, or 0 if that is not this handler's. */
    static long expectedToken(Object handler) {
        ClarionCall call = CURRENT.get()[0];
        return call != null && call.handler == handler && call.token == 0 ? call.arm() : 0;
    }

    private long arm() {
        int tag = kindOf(handler) | Labels.ofSite(handler);
        token = Slots.take(handler, subject);
        Native.arm(token, tag, address(subject), address(context), handler instanceof CLLinkProgramCallback);
        return token;
    }

    private <T> T run(Supplier<T> stock) {
        ClarionCall[] current = CURRENT.get();
        ClarionCall outer = current[0];
        current[0] = this;
        try {
            return stock.get();
        } catch (RuntimeException | Error thrown) {
            CallbackUtil.deleteGlobalRef(token);
            throw thrown;
        } finally {
            current[0] = outer;
        }
    }

    private static long address(CLObject object) {
        return object == null ? 0 : object.getPointerUnsafe();
    }

    private static int kindOf(Object handler) {
        if (handler instanceof CLProgramCallback) {
            return Wire.PROGRAM;
        } else if (handler instanceof CLMemObjectDestructorCallback) {
            return Wire.BUFFER_DESTRUCTOR;
        } else if (handler instanceof CLNativeKernel) {
            return Wire.NATIVE_KERNEL;
        } else if (handler instanceof CLContextCallback) {
            return Wire.CONTEXT_ERROR;
        }
        return handler instanceof CLPrintfCallback ? Wire.PRINTF : Wire.EVENT;
    }
}
