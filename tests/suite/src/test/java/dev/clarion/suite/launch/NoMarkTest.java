package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Clarion leaves no mark on a game's threads or on its exit. */
class NoMarkTest {
    @Test
    void noThreadJoinsAGroupOfTheGames() {
        Child.withAgent(CountsItsGroup.class).succeeds();
    }

    @Test
    void aThreadThatAHandlerStartsKeepsTheJvmAlive() {
        Child.assertMentions(Child.withAgent(SavesFromHandler.class).succeeds(), "saved");
    }

    @Test
    void aShutdownHookCanCloseTheMailboxWhoseHandlerExits() {
        Child.assertMentions(Child.withAgent(ExitsInDrain.class).endsWith(7), "the next ran", "closed");
    }

    static final class CountsItsGroup {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            ThreadGroup main = Thread.currentThread().getThreadGroup();
            int before = main.activeCount();
            Heard<ThreadGroup> groups = new Heard<>();
            listen(rig.upload(null), () -> groups.add(Thread.currentThread().getThreadGroup()));
            Rig.flush(rig.queue);
            assertFalse(main.parentOf(groups.awaitOne()));
            Await.result(Futures.of(rig.finishedUpload(), Runnable::run));
            Await.result(Futures.build(rig.program(GOOD_SOURCE), "", Runnable::run));
            assertEquals(before, main.activeCount());
        }
    }

    static final class SavesFromHandler {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            CountDownLatch started = new CountDownLatch(1);
            listen(rig.upload(null), () -> {
                new Thread(() -> {
                    Await.elapsed(TimeUnit.MILLISECONDS.toNanos(600));
                    System.out.println("saved");
                }).start();
                started.countDown();
            });
            Rig.flush(rig.queue);
            Await.latch(started);
        }
    }

    static final class ExitsInDrain {
        public static void main(String[] arguments) {
            Mailbox mailbox = new Mailbox();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                mailbox.close();
                System.out.println("closed");
            }));
            mailbox.execute(() -> System.exit(7));
            mailbox.execute(() -> System.out.println("the next ran"));
            mailbox.drain();
        }
    }
}
