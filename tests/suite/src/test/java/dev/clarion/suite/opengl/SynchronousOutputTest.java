package dev.clarion.suite.opengl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opengl.GL11.*;
import static org.lwjgl.opengl.KHRDebug.*;

import dev.clarion.Hook;
import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.Phase;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Census;
import dev.clarion.suite.rig.Garbage;
import dev.clarion.suite.rig.HookLog;
import dev.clarion.suite.rig.Threads;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opengl.Display;
import org.lwjgl.opengl.SharedDrawable;

/** Messages that Mesa sends inside a GL call. */
class SynchronousOutputTest extends MesaTest {
    private static final int NOT_A_CAPABILITY = 0x1234;

    @ParameterizedTest
    @EnumSource(names = {"KHR", "CORE", "ARB"})
    void aHandlerIsReplacedThenRemovedAndEachIsFreed(Variant variant) {
        variant.set(census, text -> heard.add("first " + text));
        insert("one");
        Census current = new Census();
        variant.set(current, text -> heard.add("second " + text));
        census.assertCollected();
        insert("two");
        variant.remove();
        insert("three");
        assertEquals(asList("first one", "second two"), heard.soFar());
        current.assertCollected();
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerLeftOnADestroyedContextIsFreed(Variant variant) {
        variant.set(census, heard::add);
        assertEquals(1, census.survivors());
        Display.destroy();
        census.assertCollected();
    }

    @Test
    void theStackInAHandlerShowsTheCallAtFault() {
        Variant.KHR.set(census, text -> heard.add(text + Arrays.toString(new Throwable().getStackTrace())));
        glEnable(NOT_A_CAPABILITY);
        assertEquals(1, heard.size());
        assertMentions(heard.awaitOne(), "GL_INVALID_ENUM", "GL11.glEnable", "theStackInAHandlerShowsTheCallAtFault");
    }

    @Test
    void aHandlerThatThrowsComesOutOfNoCallAndHearsTheRestOfItsMessages() {
        int mistakes = listOfMistakes(200);
        Variant.KHR.set(census, text -> {
            throw new ArithmeticException(text);
        });
        glCallList(mistakes);
        uncaught.take(200);
    }

    @Test
    void localReferencesDoNotPileUpDuringOneCall() {
        int mistakes = listOfMistakes(200);
        Census texts = new Census();
        AtomicInteger calls = new AtomicInteger();
        Variant.KHR.set(census, text -> {
            if (calls.incrementAndGet() < 200) {
                texts.watch(text);
            } else {
                assertEquals(0, texts.survivors());
            }
        });
        glCallList(mistakes);
        assertEquals(200, calls.get());
    }

    @Test
    void eachContextHasItsOwnHandler() throws Exception {
        Variant.KHR.set(new Census(), text -> heard.add("display " + text));
        SharedDrawable loader = new SharedDrawable(Display.getDrawable());
        Await.result(Threads.start(() -> {
            loader.makeCurrent();
            glEnable(GL_DEBUG_OUTPUT);
            Variant.KHR.set(census, text -> heard.add("loader " + text));
            insert("one");
            loader.destroy();
            return null;
        }));
        census.assertCollected();
        insert("two");
        assertEquals(asList("loader one", "display two"), heard.soFar());
    }

    @Test
    void theTextIsTheOnlyGarbage() {
        int messages = 5000;
        AtomicReference<String> last = new AtomicReference<>();
        byte[] text = String.join("", nCopies(100, "x")).getBytes(UTF_8);
        Variant.KHR.set(census, last::set);
        Thread self = Thread.currentThread();
        long strings = Garbage.inSteadyState(() -> Garbage.of(() -> {
            for (int i = 0; i < messages; i++) last.set(new String(text, ISO_8859_1));
        }, self));
        String message = last.get();
        long bytes = Garbage.inSteadyState(() -> Garbage.of(() -> {
            for (int i = 0; i < messages; i++) insert(message);
        }, self));
        assertNotSame(message, last.get());
        assertTrue(bytes < strings + messages, bytes + " bytes, where the strings take " + strings);
    }

    @Test
    void routedMessagesWaitForTheDrainAndOutliveTheirContext() {
        try (Mailbox mailbox = new Mailbox()) {
            Variant.KHR.set(census, heard::add);
            mailbox.routeOpenGL();
            insert("one");
            insert("two");
            assertEquals(0, heard.size());
            assertEquals(2, mailbox.drain());
            insert("three");
            Display.destroy();
            assertEquals(1, mailbox.drain());
        }
        assertEquals(asList("one", "two", "three"), heard.soFar());
        census.assertCollected();
    }

    @Test
    void aRouteServesLaterHandlersAndEndsWithItsMailbox() {
        try (Mailbox mailbox = new Mailbox()) {
            mailbox.routeOpenGL();
            Variant.ARB.set(census, heard::add);
            insert("routed");
            assertEquals(0, heard.size());
        }
        insert("direct");
        assertEquals(asList("routed", "direct"), heard.soFar());
    }

    @Test
    void hooksAndStatisticsSeeMessages() {
        HookLog log = new HookLog();
        Hook.set(Kind.GL_DEBUG, log);
        Variant.KHR.set(census, heard::add);
        insert("one");
        Variant.KHR.remove();
        assertEquals(asList(Phase.values()), log.awaitPhases(4));
        assertEquals(1, growth(now -> now.delivered(Kind.GL_DEBUG)));
    }

    /** A display list that makes that many mistakes inside one call. */
    private static int listOfMistakes(int count) {
        int name = glGenLists(1);
        glNewList(name, GL_COMPILE);
        for (int i = 0; i < count; i++) glEnable(NOT_A_CAPABILITY);
        glEndList();
        return name;
    }
}
