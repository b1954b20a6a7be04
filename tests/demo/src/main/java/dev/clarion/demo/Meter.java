package dev.clarion.demo;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;

/** Measures frames from its construction on, and keeps the figures in a properties file. */
final class Meter {
    private final long[] frameNanos;
    private final int callbacksPerFrame;
    private final long threadsBefore = threadsMade();
    private final long collectionsBefore = collections();
    private long frameStart = System.nanoTime();
    private int frames;

    Meter(int frames, int callbacksPerFrame) {
        this.frameNanos = new long[frames];
        this.callbacksPerFrame = callbacksPerFrame;
    }

    void endFrame() {
        long now = System.nanoTime();
        frameNanos[frames++] = now - frameStart;
        frameStart = now;
    }

    /** Writes the figures. The count of callbacks delivered is the whole run's, warm-up included. */
    void write(Path file, String device, int delivered, int leaked) throws IOException {
        Properties figures = new Properties();
        figures.setProperty("threads", Long.toString(threadsMade() - threadsBefore));
        figures.setProperty("collections", Long.toString(collections() - collectionsBefore));
        Arrays.sort(frameNanos);
        double seconds = Arrays.stream(frameNanos).sum() / 1e9;
        figures.setProperty("medianMillis", Double.toString(frameNanos[frames / 2] / 1e6));
        figures.setProperty("slowMillis", Double.toString(frameNanos[frames * 99 / 100] / 1e6));
        figures.setProperty("callbacksPerSecond", Double.toString(frames * callbacksPerFrame / seconds));
        figures.setProperty("frames", Integer.toString(frames));
        figures.setProperty("callbacksPerFrame", Integer.toString(callbacksPerFrame));
        figures.setProperty("delivered", Integer.toString(delivered));
        figures.setProperty("leaked", Integer.toString(leaked));
        figures.setProperty("device", device);
        try (OutputStream out = Files.newOutputStream(file)) {
            figures.store(out, null);
        }
    }

    static Properties read(Path file) throws IOException {
        Properties figures = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            figures.load(in);
        }
        return figures;
    }

    private static long threadsMade() {
        return ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }
}
