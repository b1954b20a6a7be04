package dev.clarion.demo;

import dev.clarion.Mailbox;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The same game with a mailbox for each level, in place of the events, the callback and the queue. */
public final class MailboxGame extends Game {
    private final List<Mailbox> oldLevels = new ArrayList<>();
    private Mailbox level = new Mailbox();

    public static void main(String[] arguments) throws Exception {
        new MailboxGame().play(arguments);
    }

    @Override
    void request(Generator generator, int chunk, IntBuffer heights, Runnable handler) {
        generator.start(chunk, heights);
        level.after(generator.queue, handler, () -> buffers.giveBack(heights));
    }

    @Override
    boolean runFinished() throws InterruptedException {
        return level.awaitAndDrain(PATIENCE_SECONDS, TimeUnit.SECONDS) > 0;
    }

    @Override
    void changeLevel() {
        level.cancelAndClose();
        oldLevels.add(level);
        level = new Mailbox();
    }

    @Override
    void awaitOldLevels() throws InterruptedException {
        for (Mailbox old : oldLevels) {
            old.awaitIdle(PATIENCE_SECONDS, TimeUnit.SECONDS);
        }
    }
}
