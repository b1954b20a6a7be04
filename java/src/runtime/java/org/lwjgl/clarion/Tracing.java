package org.lwjgl.clarion;

import java.io.IOException;

/** Starts and stops the timeline. */
final class Tracing {
    private Tracing() {
    }

    static synchronized void start(String path) throws IOException {
        if (Labels.tracing) {
            throw new IllegalStateException("A trace is already being written; call Clarion.stopTrace() first");
        }
        Labels.tracing = true;
        try {
            Native.startTrace(path);
        } catch (IllegalStateException e) {
            Labels.tracing = false;
            throw new IOException(e.getMessage(), e);
        }
    }

    static synchronized void stop() throws IOException {
        try {
            Native.stopTrace();
        } catch (IllegalStateException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            Labels.tracing = false;
        }
    }
}
