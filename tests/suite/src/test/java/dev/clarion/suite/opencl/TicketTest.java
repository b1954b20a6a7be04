package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.MailboxFixture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLEvent;

/** A ticket tells how a job ended, with no handler and no drain. */
class TicketTest extends MailboxFixture {
    @Test
    void isPendingAndThenComplete() {
        CLEvent gate = rig.userEvent();
        CLEvent upload = rig.upload(gate);
        long ticket = mailbox.track(upload);
        check(clReleaseEvent(upload));
        assertEquals(Mailbox.PENDING, mailbox.status(ticket));
        rig.open(gate);
        assertEquals(CL_COMPLETE, outcome(ticket));
        assertEquals(0, mailbox.drain());
        assertEquals(CL_COMPLETE, mailbox.status(ticket));
    }

    @Test
    void tellsOfFinishedFailedAndAbandonedWork() {
        Driver.assumeFailureSpreads();
        assertEquals(CL_COMPLETE, outcome(mailbox.track(rig.finishedUpload())));
        CLEvent failing = rig.userEvent();
        CLEvent abandoned = rig.userEvent();
        long[] tickets = {mailbox.track(failing), mailbox.track(rig.upload(failing)), mailbox.track(abandoned)};
        rig.fail(failing);
        check(clReleaseEvent(abandoned));
        for (long ticket : tickets) assertTrue(outcome(ticket) < 0);
    }

    @Test
    void aForgottenTicketIsStaleAndCannotTouchItsSuccessor() {
        CLEvent early = rig.userEvent();
        CLEvent late = rig.userEvent();
        long forgotten = mailbox.track(early);
        mailbox.forget(forgotten);
        long successor = mailbox.track(late);
        mailbox.forget(forgotten);
        rig.fail(early);
        assertEquals(Mailbox.PENDING, mailbox.status(successor));
        rig.open(late);
        assertEquals(CL_COMPLETE, outcome(successor));
        assertEquals(Mailbox.STALE, mailbox.status(forgotten));
    }

    @Test
    void thousandsAreToldApart() {
        CLEvent good = rig.userEvent();
        CLEvent bad = rig.userEvent();
        long[] tickets = IntStream.range(0, 5000).mapToLong(i -> mailbox.track(i % 3 == 0 ? bad : good)).toArray();
        rig.open(good);
        rig.fail(bad);
        for (int i = 0; i < tickets.length; i++) assertEquals(i % 3 == 0, outcome(tickets[i]) < 0);
    }

    @Test
    void closingMakesEveryTicketStale() {
        CLEvent gate = rig.userEvent();
        long pending = mailbox.track(gate);
        long done = mailbox.track(rig.finishedUpload());
        mailbox.close();
        rig.open(gate);
        assertEquals(Mailbox.STALE, mailbox.status(pending));
        assertEquals(Mailbox.STALE, mailbox.status(done));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MAX_VALUE, Long.MIN_VALUE, 0x1_7fff_ffffL})
    void aNumberThatWasNeverATicketIsStale(long bogus) {
        long live = mailbox.track(rig.userEvent());
        assertEquals(Mailbox.STALE, mailbox.status(bogus));
        mailbox.forget(bogus);
        assertEquals(Mailbox.PENDING, mailbox.status(live));
    }

    private int outcome(long ticket) {
        Await.until("the ticket", () -> mailbox.status(ticket) != Mailbox.PENDING);
        return mailbox.status(ticket);
    }
}
