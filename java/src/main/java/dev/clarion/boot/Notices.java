package dev.clarion.boot;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the agent has to say, each thing once. */
final class Notices {
    private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

    private Notices() {
    }

    static void say(String message) {
        if (SAID.add(message)) {
            System.err.println("Clarion: " + message);
        }
    }
}
