package dev.clarion.suite.rig;

import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Clarion;
import dev.clarion.Hook;
import dev.clarion.Kind;
import dev.clarion.Statistics;
import java.io.IOException;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * What every test in this JVM also shows: it leaves no handler pending, no uncaught exception (so an assertion
 * inside a handler counts), and no complaint from -Xcheck:jni.
 */
public abstract class CheckedTest {
    /** A test that expects exceptions takes them out. */
    protected final Heard<Throwable> uncaught = new Heard<>();
    protected final Census census = new Census();
    private final Statistics before = Clarion.statistics();

    @BeforeEach
    final void startChecks() {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown));
    }

    @AfterEach
    final void finishChecks() throws IOException {
        for (Kind kind : Kind.values()) Hook.clear(kind);
        for (Kind kind : Kind.values()) {
            Await.poll(() -> pending(kind) <= 0);
            assertEquals(0, Math.max(0, pending(kind)), kind + " handlers left pending");
        }
        if (uncaught.size() > 0) throw new AssertionError("uncaught in a handler", uncaught.soFar().get(0));
        JniWarnings.assertNoneSinceLastCheck();
    }

    /** How much a figure has grown during this test. */
    protected final long growth(ToLongFunction<Statistics> figure) {
        return figure.applyAsLong(Clarion.statistics()) - figure.applyAsLong(before);
    }

    protected final long pending(Kind kind) {
        return growth(statistics -> statistics.pending(kind));
    }

    protected final void awaitBacklog(long count) {
        Await.count(count, () -> growth(Statistics::mailboxBacklog));
    }

    /** Waits until no handler of the kind is held, after which none can run again. */
    protected final void awaitFreed(Kind kind) {
        Await.until(kind + " handlers to be freed", () -> pending(kind) == 0);
    }
}
