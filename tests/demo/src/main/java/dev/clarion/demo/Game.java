package dev.clarion.demo;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import org.lwjgl.LWJGLException;

/** A headless game that streams terrain: a frame asks for chunks, and ends when it has checked them all. */
abstract class Game {
    static final long PATIENCE_SECONDS = 60;
    private static final int CHUNKS_PER_FRAME = 64;
    private static final int FRAMES_PER_LEVEL = 250;

    final Buffers buffers = new Buffers();
    private int nextChunk;
    private int delivered;

    /**
     * Starts on a chunk. The handler runs on the game's thread, inside {@link #runFinished}, and then the buffer is
     * given back.
     */
    abstract void request(Generator generator, int chunk, IntBuffer heights, Runnable handler);

    /** Leaves a level whose chunks are still under way. Their handlers do not run, but their buffers come back. */
    abstract void changeLevel();

    /** Waits until the work of all earlier levels has ended. */
    abstract void awaitOldLevels() throws InterruptedException;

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
            for (int i = 1; i <= frames; i++) {
                if (i % FRAMES_PER_LEVEL == 0) {
                    requestChunks(generator);
                    changeLevel();
                }
                frame(generator);
                meter.endFrame();
            }
            awaitOldLevels();
            meter.write(Paths.get(arguments[0]), generator.deviceName(), delivered, buffers.lent());
        }
    }

    private void frame(Generator generator) throws InterruptedException {
        int wanted = delivered + CHUNKS_PER_FRAME;
        requestChunks(generator);
        while (delivered < wanted) {
            if (!runFinished()) {
                throw new IllegalStateException((wanted - delivered) + " chunks never arrived");
            }
        }
    }

    private void requestChunks(Generator generator) {
        for (int i = 0; i < CHUNKS_PER_FRAME; i++) {
            int chunk = nextChunk++;
            IntBuffer heights = buffers.take();
            request(generator, chunk, heights, () -> {
                Terrain.check(chunk, heights);
                delivered++;
            });
        }
        generator.flush();
    }
}
