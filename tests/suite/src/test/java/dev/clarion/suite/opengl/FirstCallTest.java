package dev.clarion.suite.opengl;

import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Clarion;
import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.LWJGLException;
import org.lwjgl.opengl.Display;

/** Each entry point works as the first use of Clarion in a JVM. */
class FirstCallTest {
    enum Entry {
        ROUTE_OPENGL(Mailbox::routeOpenGL),
        UNROUTE_OPENGL(Mailbox::unrouteOpenGL),
        EXECUTE(mailbox -> mailbox.execute(() -> { })),
        STATUS(mailbox -> assertEquals(Mailbox.STALE, mailbox.status(1L << 32))),
        FORGET(mailbox -> mailbox.forget(1L << 32)),
        CANCEL(Mailbox::cancelPending),
        WAIT(mailbox -> assertDoesNotThrow(() -> mailbox.awaitAndDrain(1, TimeUnit.MILLISECONDS))),
        ALL_OF(mailbox -> Futures.allOf(emptyList(), mailbox)),
        STATISTICS(mailbox -> assertEquals(0, Clarion.statistics().mailboxBacklog())),
        ROUTE(mailbox -> mailbox.route(new Rig().context)),
        TRACK(mailbox -> mailbox.track(new Rig().userEvent()));

        final Consumer<Mailbox> call;

        Entry(Consumer<Mailbox> call) {
            this.call = call;
        }
    }

    @ParameterizedTest
    @EnumSource
    void works(Entry entry) {
        Child.withAgent(Game.class, entry).succeeds();
    }

    static final class Game {
        public static void main(String[] arguments) throws LWJGLException {
            if (arguments[0].contains("OPENGL")) Display.create();
            try (Mailbox mailbox = new Mailbox()) {
                Entry.valueOf(arguments[0]).call.accept(mailbox);
            }
        }
    }
}
