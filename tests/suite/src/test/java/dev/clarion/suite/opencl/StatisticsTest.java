package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Clarion;
import dev.clarion.Kind;
import dev.clarion.Statistics;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.OneShot;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;

/** The counts in a snapshot add up to what happened. */
class StatisticsTest extends MailboxFixture {
    @ParameterizedTest
    @EnumSource
    void eachKindIsCountedOnItsOwn(OneShot shot) {
        shot.provoke(rig, census, this::noteThread);
        shot.provoke(rig, census, () -> {
            throw new ArithmeticException();
        });
        uncaught.take(1);
        awaitFreed(shot.kind);
        for (Kind kind : Kind.values()) {
            assertEquals(kind == shot.kind ? asList(2L, 2L, 0L, 1L, 0L) : nCopies(5, 0L), counts(kind), kind.name());
        }
    }

    @Test
    void pendingWorkBecomesDeliveredOrFailed() {
        CLEvent good = listen(rig.userEvent(), this::noteThread);
        CLEvent bad = listen(rig.userEvent(), this::noteThread);
        assertEquals(asList(2L, 0L, 0L, 0L, 2L), counts(Kind.EVENT));
        rig.open(good);
        rig.fail(bad);
        awaitFreed(Kind.EVENT);
        assertEquals(asList(2L, 2L, 1L, 0L, 0L), counts(Kind.EVENT));
    }

    @Test
    void mailIsPendingUntilItIsDrained() {
        arrive(7, this::noteThread);
        assertEquals(asList(7L, 0L, 0L, 0L, 7L), counts(Kind.EVENT));
        mailbox.drain();
        assertEquals(asList(7L, 7L, 0L, 0L, 0L), counts(Kind.EVENT));
        assertEquals(0, growth(Statistics::mailboxBacklog));
    }

    @Test
    void aSnapshotDoesNotChange() {
        Statistics snapshot = Clarion.statistics();
        long registered = snapshot.registered(Kind.EVENT);
        arrive(1, this::noteThread);
        assertEquals(registered, snapshot.registered(Kind.EVENT));
        assertEquals(registered + 1, Clarion.statistics().registered(Kind.EVENT));
    }

    private List<Long> counts(Kind kind) {
        return asList(growth(now -> now.registered(kind)), growth(now -> now.delivered(kind)),
                growth(now -> now.failed(kind)), growth(now -> now.threw(kind)), pending(kind));
    }
}
