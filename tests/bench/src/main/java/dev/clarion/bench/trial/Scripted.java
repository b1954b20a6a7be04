package dev.clarion.bench.trial;

import dev.clarion.driver.DriverThreads;

/** A workload on the scripted driver. */
public abstract class Scripted extends Workload {
    /** How many native threads fire. With 0, callbacks run inline on the game's thread. */
    protected static final int SENDERS = Integer.getInteger("bench.senders", 1);

    protected final DriverThreads senders = DriverThreads.persistent(SENDERS);
}
