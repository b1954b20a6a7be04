package dev.clarion;

/** Hears of the end of an event on LWJGL 3. */
@FunctionalInterface
public interface EventHandler {
    /**
     * Runs once.
     *
     * @param event the event, which can be queried during this call even if the game has released it
     * @param status {@code CL_COMPLETE} or a negative error
     */
    void handle(long event, int status);
}
