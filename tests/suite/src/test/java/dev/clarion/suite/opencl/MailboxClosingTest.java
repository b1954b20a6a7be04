package dev.clarion.suite.opencl;

import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;

/** Closing a mailbox loses nothing and leaks nothing. */
class MailboxClosingTest extends MailboxFixture {
    @Test
    void whatHasArrivedRunsInsideClose() {
        arrive(10, this::noteThread);
        mailbox.execute(this::noteThread);
        mailbox.close();
        assertRanHere(11);
        census.assertCollected();
    }

    @Test
    void whatIsStillPendingRunsWhenItCompletes() {
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 10; i++) {
            mailbox.onComplete(rig.upload(gate), census.watch((event, status) -> noteThread()));
        }
        mailbox.close();
        try (Mailbox successor = new Mailbox()) {
            assertEquals(0, threads.size());
            rig.open(gate);
            threads.await(10);
            assertEquals(0, successor.drain());
        }
        census.assertCollected();
    }

    @Test
    void aHandlerMayClose() {
        arrive(10, () -> {
            noteThread();
            mailbox.close();
        });
        mailbox.drain();
        assertRanHere(10);
    }

    @Test
    void anotherThreadMayCloseDuringADrain() throws Exception {
        Heard<Future<?>> closers = new Heard<>();
        arrive(50, () -> closers.add(Threads.start(mailbox::close)));
        mailbox.drain();
        for (Future<?> closer : closers.await(50)) Await.result(closer);
    }

    @Test
    void aClosedMailboxRefusesWorkAndDrainsNothing() throws InterruptedException {
        CLEvent event = rig.finishedUpload();
        mailbox.close();
        mailbox.close();
        assertThrows(IllegalStateException.class, () -> mailbox.onComplete(event, (e, status) -> noteThread()));
        assertThrows(IllegalStateException.class, () -> mailbox.route(rig.context));
        assertThrows(IllegalStateException.class, () -> mailbox.track(event));
        assertThrows(RejectedExecutionException.class, () -> mailbox.execute(this::noteThread));
        assertEquals(0, mailbox.drain());
        assertEquals(0, mailbox.drainFor(1, TimeUnit.DAYS));
        assertEquals(0, mailbox.awaitAndDrain(1, TimeUnit.DAYS));
    }

    @Test
    void aTaskThatRacesWithCloseIsRunOrRejected() throws Exception {
        AtomicInteger accepted = new AtomicInteger();
        AtomicInteger ran = new AtomicInteger();
        for (int round = 0; round < 100; round++) {
            Mailbox racing = new Mailbox();
            Threads.race(2, index -> {
                try {
                    for (int i = 0; i < 200; i++) {
                        if (index == 0 && i == 100) racing.close();
                        racing.execute(ran::incrementAndGet);
                        accepted.incrementAndGet();
                    }
                } catch (RejectedExecutionException closed) {
                    racing.drain();
                }
            });
            assertEquals(accepted.get(), ran.get());
        }
    }

    @Test
    void aClosedMailboxIsCollectable() {
        census.watch(new Mailbox()).close();
        census.assertCollected();
    }
}
