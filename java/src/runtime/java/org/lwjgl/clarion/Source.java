package org.lwjgl.clarion;

/** Where events come from: a command queue, or a context for those of no queue. */
public final class Source {
    /** The statuses of its events are known already. */
    static final Source HEARD = new Source(0, 0, 0, Wire.QUEUE_IS_IN_ORDER, 0);

    final long context;
    public final int contextSerial;
    /** 0 if there is none. Such an event is never asked after: one made from an OpenGL fence may call OpenGL. */
    final long queue;
    public final int queueSerial;
    public final boolean isInOrder;
    public final boolean isProfiled;
    /** Only a driver's callback can tell that one of its events has succeeded. */
    final boolean hidesFailure;
    /** A flush runs the commands, and the driver may be used from one thread only. */
    final boolean runsInFlush;
    final boolean answersInCallbacks;
    /** A query of an event blocks while one of its callbacks is running. */
    final boolean locksEvents;
    /** Clarion's own thread may enqueue on it. */
    final boolean takesMarkers;
    /** The driver may never run the commands that it has when it is released. */
    private final boolean dropsCommands;
    /** Each event gets a driver's callback. */
    final boolean needsWitnesses;
    /** What the records of its raw events have in common. */
    final long origin;

    Source(long context, int contextSerial, long queue, long description, long origin) {
        this.origin = origin;
        this.context = context;
        this.contextSerial = contextSerial;
        this.queue = description == 0 ? 0 : queue;
        queueSerial = (int) (description >>> 32);
        isInOrder = (description & Wire.QUEUE_IS_IN_ORDER) != 0;
        isProfiled = (description & Wire.QUEUE_IS_PROFILED) != 0;
        hidesFailure = (description & Wire.QUEUE_HIDES_FAILURE) != 0;
        runsInFlush = (description & Wire.QUEUE_RUNS_IN_FLUSH) != 0;
        answersInCallbacks = (description & Wire.QUEUE_ANSWERS_IN_CALLBACKS) != 0;
        locksEvents = (description & Wire.QUEUE_LOCKS_EVENTS) != 0;
        takesMarkers = (description & Wire.QUEUE_TAKES_MARKERS) != 0;
        dropsCommands = (description & Wire.QUEUE_DROPS_COMMANDS) != 0;
        needsWitnesses = !isInOrder || hidesFailure;
    }

    /** {@code queue} is 0, or one that the game holds. */
    public static Source of(long context, int contextSerial, long queue) {
        long description = queue == 0 ? 0 : Native.describeQueue(queue);
        return new Source(context, contextSerial, queue, description, 0);
    }

    /** Comes before the game's last release of the queue. Nothing must be left waiting for a command that is lost. */
    public void beforeRelease() {
        if (dropsCommands) {
            Native.finish(queue, queueSerial);
        }
    }
}
