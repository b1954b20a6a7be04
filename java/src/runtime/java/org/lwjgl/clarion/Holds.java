package org.lwjgl.clarion;

/** Keeps an event alive with no handler, for the stages of a future. */
public final class Holds {
    private Holds() {
    }

    /** Returns what {@link #letGo} takes. */
    public static Object take(Tracked event, Source source) {
        Wait wait = Wait.obtainForWitness(event, source, null, false);
        if (wait == null) {
            return null;
        }
        try {
            // The game's reference to an event of no queue is never taken over.
            if (source.queue == 0) {
                long token = Tokens.take();
                Slots.put(token, null, event.object);
                wait.witness = Native.hold(token, event.address, source.context, source.contextSerial) == 0 ? token : 0;
            }
        } finally {
            Wait.lockAsWitnessed();
            BriefLock.unlock();
        }
        return wait;
    }

    public static void letGo(Object hold) {
        if (hold != null) {
            ((Wait) hold).discard();
        }
    }
}
