package dev.clarion.suite.rig;

import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.Setting;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** A test for either binding, with a mailbox, a queue, and a buffer on the device that holds {@link #MARK}. */
abstract class BindingFixture extends CheckedTest {
    static final int BYTES = 64 << 10;
    static final int MARK = 0x5EED;
    static final int FAILURE = -5;
    static final Runnable NOTHING = () -> { };

    final MailboxBinding cl;
    final Mailbox mailbox = new Mailbox();
    final Heard<Object> ran = new Heard<>();
    final Object device;
    final Object queue;
    /** Those to finish in the end. Intel can hang if an out-of-order one is released without that. */
    final List<Object> queues = new ArrayList<>();
    private final ByteBuffer scratch = host();

    BindingFixture(MailboxBinding binding) {
        cl = binding;
        device = cl.newBuffer(BYTES);
        queue = newQueue(true);
        ByteBuffer marked = host().putInt(BYTES - 4, MARK);
        cl.transfer(false, queue, device, marked, null, false);
        cl.finish(queue);
        assertEquals(MARK, marked.getInt(BYTES - 4));
    }

    @AfterEach
    final void closeAll() {
        mailbox.cancelAndClose();
        queues.forEach(cl::finish);
        cl.close();
        if (Driver.is(Driver.SCRIPTED)) Setting.resetAll();
    }

    static ByteBuffer host() {
        return ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder());
    }

    static boolean isFilled(ByteBuffer host) {
        return host.getInt(BYTES - 4) == MARK;
    }

    static void assumeRealDriver() {
        Driver.skipOn(Driver.SCRIPTED, "it has no threads of its own, and moves no data");
    }

    Object newQueue(boolean isInOrder) {
        if (!isInOrder) Driver.skipOn(Driver.RUSTICL, "it has no out-of-order queues");
        queues.add(cl.newQueue(isInOrder));
        return queues.get(queues.size() - 1);
    }

    /** A read with no event, behind the gate unless that is null. */
    ByteBuffer read(Object on, Object gate) {
        ByteBuffer host = host();
        cl.transfer(true, on, device, host, gate, false);
        return host;
    }

    /** A command that the test only needs the event of. */
    Object command(Object on, Object gate) {
        return cl.transfer(true, on, device, scratch, gate, true);
    }

    Runnable noting(Object value) {
        return () -> ran.add(value);
    }

    void awaitIdle() throws InterruptedException {
        assertTrue(mailbox.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
    }

    void assertStaysPending(long count) throws InterruptedException {
        assertFalse(mailbox.awaitIdle(50, TimeUnit.MILLISECONDS));
        assertEquals(count, mailbox.pending());
    }
}
