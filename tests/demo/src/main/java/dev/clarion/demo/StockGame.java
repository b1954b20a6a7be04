package dev.clarion.demo;

import java.nio.IntBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.opencl.Util;

/** The game on LWJGL's API alone: a callback on the driver's thread feeds a queue. */
public final class StockGame extends Game {
    private final BlockingQueue<Runnable> finished = new LinkedBlockingQueue<>();
    private int level;

    public static void main(String[] arguments) throws Exception {
        new StockGame().play(arguments);
    }

    @Override
    void request(Generator generator, int chunk, IntBuffer heights, Runnable handler) {
        CLEvent event = generator.startWithEvent(chunk, heights);
        int asker = level;
        Util.checkCLError(CL11.clSetEventCallback(event, CL10.CL_COMPLETE, new ChunkFinished(status -> {
            Util.checkCLError(status);
            if (asker == level) {
                handler.run();
            }
            buffers.giveBack(heights);
            Util.checkCLError(CL10.clReleaseEvent(event));
        })));
    }

    @Override
    void changeLevel() {
        level++;
    }

    @Override
    void awaitOldLevels() throws InterruptedException {
        boolean hasRun = true;
        while (hasRun && buffers.lent() > 0) {
            hasRun = runFinished();
        }
    }

    @Override
    boolean runFinished() throws InterruptedException {
        Runnable next = finished.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        if (next != null) {
            next.run();
        }
        return next != null;
    }

    private final class ChunkFinished extends CLEventCallback {
        private final IntConsumer handler;

        ChunkFinished(IntConsumer handler) {
            this.handler = handler;
        }

        @Override
        protected void handleMessage(CLEvent event, int status) {
            finished.add(() -> handler.accept(status));
        }
    }
}
