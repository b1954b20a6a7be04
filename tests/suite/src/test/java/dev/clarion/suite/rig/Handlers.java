package dev.clarion.suite.rig;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.*;

/** Stock callback objects made from lambdas. Each call makes a new object, which a {@link Census} can watch. */
public final class Handlers {
    private Handlers() {}

    public static CLEventCallback onEvent(ObjIntConsumer<CLEvent> body) {
        return new CLEventCallback() {
            @Override protected void handleMessage(CLEvent event, int status) { body.accept(event, status); }
        };
    }

    public static CLEventCallback onEvent(Runnable body) {
        return onEvent((event, status) -> body.run());
    }

    public static CLBuildProgramCallback onBuild(Consumer<CLProgram> body) {
        return new CLBuildProgramCallback() {
            @Override protected void handleMessage(CLProgram program) { body.accept(program); }
        };
    }

    public static CLCompileProgramCallback onCompile(Consumer<CLProgram> body) {
        return new CLCompileProgramCallback() {
            @Override protected void handleMessage(CLProgram program) { body.accept(program); }
        };
    }

    public static CLLinkProgramCallback onLink(Consumer<CLProgram> body) {
        return new CLLinkProgramCallback() {
            @Override protected void handleMessage(CLProgram program) { body.accept(program); }
        };
    }

    public static CLMemObjectDestructorCallback onDestroy(LongConsumer body) {
        return new CLMemObjectDestructorCallback() {
            @Override protected void handleMessage(long address) { body.accept(address); }
        };
    }

    public static CLContextCallback onError(BiConsumer<String, ByteBuffer> body) {
        return new CLContextCallback() {
            @Override protected void handleMessage(String text, ByteBuffer details) { body.accept(text, details); }
        };
    }

    public static CLContextCallback onError(Consumer<String> body) {
        return onError((text, details) -> body.accept(text));
    }

    public static CLPrintfCallback onPrintf(Consumer<String> body) {
        return new CLPrintfCallback() {
            @Override protected void handleMessage(String text) { body.accept(text); }
        };
    }

    public static CLNativeKernel nativeKernel(Consumer<ByteBuffer[]> body) {
        return new CLNativeKernel() {
            @Override protected void execute(ByteBuffer[] buffers) { body.accept(buffers); }
        };
    }
}
