package game;

import dev.clarion.Mailbox;
import java.util.concurrent.TimeUnit;

/** Hears of its work in a mailbox, which installs Clarion if nothing has yet. */
public final class MailboxGame {
    private MailboxGame() {
    }

    public static void main(String[] arguments) throws Exception {
        try (Mailbox mailbox = new Mailbox()) {
            Uploads.run(upload -> mailbox.onComplete(upload, (event, status) ->
                    System.out.println("mail with status " + status + " on " + Thread.currentThread().getName())));
            mailbox.awaitAndDrain(1, TimeUnit.MINUTES);
        }
    }
}
