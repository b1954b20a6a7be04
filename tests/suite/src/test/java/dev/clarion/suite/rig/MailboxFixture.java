package dev.clarion.suite.rig;

import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import org.junit.jupiter.api.AfterEach;
import org.lwjgl.opencl.CLEvent;

/** A test with a context and a mailbox of its own. */
public abstract class MailboxFixture extends OpenCLTest {
    protected final Mailbox mailbox = new Mailbox();
    protected final Heard<Thread> threads = new Heard<>();

    @AfterEach
    final void closeMailbox() {
        mailbox.close();
    }

    protected final void noteThread() {
        threads.add(Thread.currentThread());
    }

    protected final void assertRanHere(int count) {
        assertEquals(nCopies(count, Thread.currentThread()), threads.soFar());
    }

    /** Finishes that many events with the handler, and waits until they lie in the mailbox. */
    protected final void arrive(int count, Runnable handler) {
        long backlog = growth(Statistics::mailboxBacklog);
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < count; i++) mailbox.onComplete(gate, census.watch((event, status) -> handler.run()));
        rig.open(gate);
        awaitBacklog(backlog + count);
    }
}
