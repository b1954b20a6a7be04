package dev.clarion.suite.rig;

import dev.clarion.Mailbox;

/** A binding, and those of a mailbox's calls that name its types. */
public interface MailboxBinding extends Binding, AutoCloseable {
    void after(Mailbox mailbox, Object queue, Runnable task);

    boolean after(Mailbox mailbox, Object queue, Runnable task, Runnable cleanUp);

    void onEnd(Mailbox mailbox, Object event, Runnable handler);

    boolean onEnd(Mailbox mailbox, Object event, Runnable handler, Runnable cleanUp);

    @Override
    void close();
}
