package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Clarion;
import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** The diagnostic option adds percentiles, and a report at exit of handlers that never ran. */
class DiagnosticsTest {
    @Test
    void theReportNamesEachHandlerThatNeverRanAndWhereItWasRegistered() {
        String output = Child.withAgentOptions("diagnostics", Leaky.class, "agent", Exit.RETURN).succeeds();
        assertMentions(output, Forgotten.class.getName(), "registerAndForget", "DiagnosticsTest.java");
        assertFalse(output.contains("Handlers$"), output);
    }

    @Test
    void theReportCanBeAskedForFromJava() {
        String output = Child.withAgent(Leaky.class, "call", Exit.SYSTEM_EXIT).endsWith(Exit.SYSTEM_EXIT.status);
        assertMentions(output, Forgotten.class.getName(), "registerAndForget");
    }

    @Test
    void theReportTellsOfWorkBehindAUserEventThatWasReleasedUnset() {
        String output = Child.withAgentOptions("diagnostics", Stuck.class).succeeds();
        assertMentions(output, "never ran: 1 x " + Forgotten.class.getName(), "never set: 1 x a user event");
    }

    @Test
    void thereIsNoReportByDefault() {
        assertEquals(emptyList(), Child.messages(Child.withAgent(Leaky.class, "none", Exit.RETURN).succeeds()));
    }

    @Test
    void percentilesTellSlowHandlersFromQuickOnes() {
        Child.withAgent(Measured.class).succeeds();
    }

    static final class Forgotten extends CLEventCallback {
        @Override
        protected void handleMessage(CLEvent event, int status) {
            throw new AssertionError("its event never ends");
        }
    }

    static final class Stuck {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            listen(rig.upload(rig.userEvent()), new Forgotten());
            rig.close();
        }
    }

    static final class Leaky {
        public static void main(String[] arguments) {
            if (arguments[0].equals("call")) Clarion.setDiagnostics(true);
            Rig rig = new Rig();
            listen(rig.finishedUpload(), () -> { });
            registerAndForget(rig);
            Exit.valueOf(arguments[1]).take();
        }

        private static void registerAndForget(Rig rig) {
            check(clSetEventCallback(rig.userEvent(), CL_COMPLETE, new Forgotten()));
        }
    }

    static final class Measured {
        private static final long SLOW = TimeUnit.MILLISECONDS.toNanos(20);

        public static void main(String[] arguments) {
            Rig rig = new Rig();
            listen(rig.finishedUpload(), () -> { });
            assertFalse(Clarion.statistics().handlerNanos(50).isPresent());
            assertFalse(Clarion.statistics().mailboxWaitNanos(50).isPresent());

            Clarion.setDiagnostics(true);
            Mailbox mailbox = new Mailbox();
            mailbox.onComplete(rig.finishedUpload(), (event, status) -> { });
            for (int i = 0; i < 50; i++) listen(rig.finishedUpload(), () -> { });
            listen(rig.finishedUpload(), () -> Await.elapsed(SLOW));
            mailbox.drain();

            // Only lower bounds hold on a busy machine, and a histogram may round down.
            Statistics statistics = Clarion.statistics();
            long slowest = statistics.handlerNanos(100).getAsLong();
            assertTrue(slowest > SLOW / 2 && statistics.handlerNanos(50).getAsLong() < slowest);
            assertTrue(statistics.mailboxWaitNanos(100).getAsLong() > SLOW / 2);
            assertThrows(IllegalArgumentException.class, () -> statistics.handlerNanos(101));
        }
    }
}
