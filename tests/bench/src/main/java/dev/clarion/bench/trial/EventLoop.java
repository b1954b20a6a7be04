package dev.clarion.bench.trial;

import dev.clarion.driver.DriverObject;
import dev.clarion.driver.Setting;

/**
 * The loop that every contender runs: register a handler on each event, have the driver complete them all, and take
 * delivery. Making and releasing the events is not part of it.
 */
public abstract class EventLoop extends Scripted {
    /** Whether callbacks pass their work to the game's thread through a {@link GameQueue}. */
    private static final boolean QUEUED = Boolean.getBoolean("bench.queued");

    protected EventLoop() {
        Setting.COMPLETE_AT_ONCE.set(SENDERS == 0 ? 1 : 0);
    }

    protected abstract void create(int index);

    protected abstract void register(int index);

    protected abstract void release(int index);

    /** Runs on the game's thread once the driver has fired everything, as a frame's drain does. */
    protected void deliver() {
        if (QUEUED) {
            GameQueue.drain();
        }
    }

    /** The body of every event handler. */
    protected static void heard(int index, boolean rightEvent, int status) {
        if (!QUEUED) {
            handled(index, rightEvent && status == 0);
        } else if (rightEvent && status == 0) {
            GameQueue.offer(index);
        }
    }

    @Override
    protected final void prepare() {
        for (int i = 0; i < BATCH; i++) {
            create(i);
        }
        if (DriverObject.EVENT.alive() < BATCH) {
            throw new IllegalStateException("The binding did not load the scripted driver");
        }
    }

    @Override
    protected final void run() {
        registerAll();
        fireAll();
    }

    final void registerAll() {
        for (int i = 0; i < BATCH; i++) {
            register(i);
        }
    }

    final void fireAll() {
        senders.complete();
        senders.await();
        deliver();
    }

    @Override
    protected final void cleanUp() {
        for (int i = 0; i < BATCH; i++) {
            release(i);
        }
    }
}
