package dev.clarion.demo;

import java.nio.IntBuffer;

/** What terrain.cl must compute. */
final class Terrain {
    static final int HEIGHTS_PER_CHUNK = 16 * 16;

    private Terrain() {
    }

    static void check(int chunk, IntBuffer heights) {
        for (int i = 0; i < HEIGHTS_PER_CHUNK; i++) {
            int expected = height(chunk * 16 + (i & 15), i >> 4);
            if (heights.get(i) != expected) {
                throw new IllegalStateException(
                        "Chunk " + chunk + " has " + heights.get(i) + " at " + i + " instead of " + expected);
            }
        }
    }

    private static int height(int x, int z) {
        int row = z >> 3;
        return blend(alongRow(x, row), alongRow(x, row + 1), z & 7) >> 6;
    }

    private static int alongRow(int x, int row) {
        return blend(corner(x >> 3, row), corner((x >> 3) + 1, row), x & 7);
    }

    private static int blend(int from, int to, int eighths) {
        return from * (8 - eighths) + to * eighths;
    }

    private static int corner(int x, int z) {
        int hash = x * 374761393 + z * 668265263;
        return (hash ^ hash >>> 13) * 1274126177 >>> 24;
    }
}
