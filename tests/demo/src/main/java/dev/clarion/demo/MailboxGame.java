package dev.clarion.demo;

import dev.clarion.Mailbox;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.lwjgl.opencl.CLEvent;

/** The same game with a mailbox in place of the callback and the queue. */
public final class MailboxGame extends Game {
    private final Mailbox mailbox;

    private MailboxGame(Mailbox mailbox) {
        this.mailbox = mailbox;
    }

    public static void main(String[] arguments) throws Exception {
        try (Mailbox mailbox = new Mailbox()) {
            new MailboxGame(mailbox).play(arguments);
        }
    }

    @Override
    void whenFinished(CLEvent event, IntConsumer handler) {
        mailbox.onComplete(event, (finished, status) -> handler.accept(status));
    }

    @Override
    boolean runFinished() throws InterruptedException {
        return mailbox.awaitAndDrain(PATIENCE_SECONDS, TimeUnit.SECONDS) > 0;
    }
}
