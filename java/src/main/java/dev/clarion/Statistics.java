package dev.clarion;

import java.util.Arrays;
import java.util.OptionalLong;
import org.lwjgl.clarion.Wire;

/** An immutable snapshot of what callbacks have done. Tickets and {@link Mailbox#execute} tasks are not counted. */
public final class Statistics {
    private static final int TOTALS = Wire.FIRST_COUNT;
    private static final int PER_KIND = 5;
    private static final double[] PERCENTILES = {50, 90, 99, 99.9, 100};

    private final long[] numbers;

    Statistics(long[] numbers) {
        this.numbers = numbers;
    }

    /**
     * Counts registrations, those that the driver refused too.
     *
     * @param kind which callbacks
     * @return how many handlers were registered
     */
    public long registered(Kind kind) {
        return count(kind, 0);
    }

    /**
     * Counts calls. A drain adds its events in batches, and all of them before it returns.
     *
     * @param kind which callbacks
     * @return how often a handler was called
     */
    public long delivered(Kind kind) {
        return count(kind, 1);
    }

    /**
     * Counts failed work: events with a negative status, failed builds, and native kernels that were cancelled.
     *
     * @param kind which callbacks
     * @return how many were about work that failed
     */
    public long failed(Kind kind) {
        return count(kind, 2);
    }

    /**
     * Counts exceptions.
     *
     * @param kind which callbacks
     * @return how often a handler threw
     */
    public long threw(Kind kind) {
        return count(kind, 3);
    }

    /**
     * Counts the handlers that Clarion holds: those yet to run or to return, and those of messages that are still set.
     *
     * @param kind which callbacks
     * @return how many are held
     */
    public long pending(Kind kind) {
        return count(kind, 4);
    }

    /** {@return how many of the drivers' threads Clarion has attached to the JVM and that still live} */
    public int attachedThreads() {
        return (int) numbers[Wire.ATTACHED_THREADS];
    }

    /** {@return how much a drain of every mailbox would run now} */
    public long mailboxBacklog() {
        return numbers[Wire.BACKLOG];
    }

    /** {@return how many messages were dropped because 10,000 were waiting in their mailbox} */
    public long droppedMessages() {
        return numbers[Wire.DROPPED_MESSAGES];
    }

    /**
     * Tells how long handlers ran, to within 1%, since {@linkplain Clarion#setDiagnostics diagnostics} came on.
     *
     * @param percentile 50, 90, 99, 99.9 or 100
     * @return nanoseconds; empty if diagnostics are off or no handler has run
     */
    public OptionalLong handlerNanos(double percentile) {
        return percentile(0, percentile);
    }

    /**
     * Tells how long callbacks waited in a mailbox, to within 1%, since diagnostics came on.
     *
     * @param percentile 50, 90, 99, 99.9 or 100
     * @return nanoseconds; empty if diagnostics are off or no callback was drained
     */
    public OptionalLong mailboxWaitNanos(double percentile) {
        return percentile(1, percentile);
    }

    /** {@return a table for a log, with a line for each kind that was used} */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Kind kind : Kind.values()) {
            if (registered(kind) > 0) {
                text.append(String.format("%s: %d registered, %d delivered, %d failed, %d threw, %d pending%n",
                        kind, registered(kind), delivered(kind), failed(kind), threw(kind), pending(kind)));
            }
        }
        describe(text, "in handlers", 0);
        describe(text, "in mailboxes", 1);
        return text.append(attachedThreads()).append(" attached threads, ").append(mailboxBacklog())
                .append(" in mailboxes, ").append(droppedMessages()).append(" messages dropped").toString();
    }

    private void describe(StringBuilder text, String where, int series) {
        if (percentile(series, 100).isPresent()) {
            text.append(
                    String.format("ns %s: median %d, 99%% %d, longest %d%n", where, percentile(series, 50).getAsLong(),
                    percentile(series, 99).getAsLong(), percentile(series, 100).getAsLong()));
        }
    }

    private long count(Kind kind, int column) {
        return numbers[TOTALS + PER_KIND * kind.ordinal() + column];
    }

    private OptionalLong percentile(int series, double percentile) {
        int column = Arrays.binarySearch(PERCENTILES, percentile);
        if (column < 0) {
            throw new IllegalArgumentException("The percentile must be one of " + Arrays.toString(PERCENTILES)
                    + ", not " + percentile);
        }
        long nanos = numbers[TOTALS + PER_KIND * Kind.values().length + PERCENTILES.length * series + column];
        return nanos < 0 ? OptionalLong.empty() : OptionalLong.of(nanos);
    }
}
