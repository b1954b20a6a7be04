package dev.clarion.demo;

import static org.lwjgl.opencl.Util.checkCLError;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLEvent;

/** A headless game that streams terrain: a frame asks for chunks, and ends when it has checked them all. */
abstract class Game {
    static final long PATIENCE_SECONDS = 60;
    private static final int CHUNKS_PER_FRAME = 64;

    private final IntBuffer[] slots = new IntBuffer[CHUNKS_PER_FRAME];
    private int requested;
    private int delivered;

    Game() {
        for (int i = 0; i < slots.length; i++) {
            slots[i] = BufferUtils.createIntBuffer(Terrain.HEIGHTS_PER_CHUNK);
        }
    }

    /** Arranges for the handler to get the event's status on the game's thread, inside {@link #runFinished}. */
    abstract void whenFinished(CLEvent event, IntConsumer handler);

    /** Waits for finished work and runs its handlers. Returns false if none came. */
    abstract boolean runFinished() throws InterruptedException;

    /** The arguments are the file for the figures, the number of frames, and the seconds to warm up for. */
    final void play(String[] arguments) throws LWJGLException, InterruptedException, IOException {
        int frames = Integer.parseInt(arguments[1]);
        try (Generator generator = new Generator()) {
            // By time, since the JIT takes as long for a fast game as for a slow one.
            long warm = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[2]));
            while (System.nanoTime() - warm < 0) {
                frame(generator);
            }
            Meter meter = new Meter(frames, CHUNKS_PER_FRAME);
            for (int i = 0; i < frames; i++) {
                frame(generator);
                meter.endFrame();
            }
            meter.write(Paths.get(arguments[0]), generator.deviceName(), delivered);
        }
    }

    private void frame(Generator generator) throws InterruptedException {
        for (IntBuffer heights : slots) {
            int chunk = requested++;
            CLEvent event = generator.start(chunk, heights);
            whenFinished(event, status -> {
                checkCLError(status);
                Terrain.check(chunk, heights);
                checkCLError(CL10.clReleaseEvent(event));
                delivered++;
            });
        }
        generator.flush();
        while (delivered < requested) {
            if (!runFinished()) {
                throw new IllegalStateException((requested - delivered) + " chunks never arrived");
            }
        }
    }
}
