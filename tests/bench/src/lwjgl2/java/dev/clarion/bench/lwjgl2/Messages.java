package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Scripted;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.lwjgl.opencl.CL12;
import org.lwjgl.opencl.CLContextCallback;
import org.lwjgl.opencl.CLPrintfCallback;

/** Callbacks that are set once and then hear text many times. */
public abstract class Messages extends Scripted {
    static final String TEXT = "Buffer 7 will use video memory as its source";
    static final byte[] TERMINATED = (TEXT + "\0").getBytes(StandardCharsets.US_ASCII);

    private int next;

    abstract void send();

    final void hear(String message) {
        handled(next++, TEXT.equals(message));
    }

    @Override
    protected final void run() {
        next = 0;
        send();
        senders.await();
    }

    public static final class ContextErrors extends Messages {
        private final Rig rig = new Rig(() -> new CLContextCallback() {
            @Override
            protected void handleMessage(String message, ByteBuffer details) {
                hear(message);
            }
        });

        @Override
        void send() {
            senders.reportError(rig.context.getPointer(), TERMINATED, BATCH);
        }
    }

    public static final class Printf extends Messages {
        private final Rig rig = new Rig();

        public Printf() {
            check(CL12.clSetPrintfCallback(rig.context, new CLPrintfCallback() {
                @Override
                protected void handleMessage(String text) {
                    hear(text);
                }
            }));
        }

        @Override
        void send() {
            senders.print(rig.context.getPointer(), TERMINATED, TEXT.length(), BATCH);
        }
    }
}
