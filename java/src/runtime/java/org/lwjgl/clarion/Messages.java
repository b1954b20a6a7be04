package org.lwjgl.clarion;

import java.nio.ByteBuffer;

/** Reads a driver's message during the call that delivers it. The {@code String} is the only garbage. */
final class Messages {
    private static final int USUAL_LENGTH = 4096;
    private static final ThreadLocal<char[]> SCRATCH = new ThreadLocal<>();

    private Messages() {
    }

    static String text(long message) {
        char[] characters = SCRATCH.get();
        if (characters == null) {
            characters = new char[USUAL_LENGTH];
            SCRATCH.set(characters);
        }
        int length = Native.text(message, characters, characters.length);
        if (length > characters.length) {
            characters = new char[length];
            Native.text(message, characters, length);
        }
        return new String(characters, 0, length);
    }

    /** A copy, so that a handler may keep it. */
    static ByteBuffer details(long message) {
        return ByteBuffer.wrap(Native.details(message)).asReadOnlyBuffer();
    }
}
