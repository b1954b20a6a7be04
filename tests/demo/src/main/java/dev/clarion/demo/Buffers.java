package dev.clarion.demo;

import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.lwjgl.BufferUtils;

/** The buffers that chunks are read into. Any thread may give one back, once the device is done with it. */
final class Buffers {
    private final Deque<IntBuffer> free = new ArrayDeque<>();
    private int lent;

    synchronized IntBuffer take() {
        lent++;
        return free.isEmpty() ? BufferUtils.createIntBuffer(Terrain.HEIGHTS_PER_CHUNK) : free.pop();
    }

    synchronized void giveBack(IntBuffer buffer) {
        lent--;
        free.push(buffer);
    }

    synchronized int lent() {
        return lent;
    }
}
