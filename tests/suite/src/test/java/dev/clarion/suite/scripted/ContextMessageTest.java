package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLContext;

/** The text that error and printf handlers are given. */
class ContextMessageTest extends ScriptedTest {
    private static final String ANY_SCRIPT = "ошибка 誤り 🎮";

    private final Heard<String> heard = new Heard<>();
    private final CLContext context = newRig(onError(heard::add)).context;

    @Test
    void errorsAreDecodedAsUtf8WhateverTheirLength() {
        String lengthy = String.join("", nCopies(20_000, ANY_SCRIPT));
        for (String text : asList("plain", ANY_SCRIPT, "", lengthy)) assertEquals(text, report(terminated(text)));
    }

    @Test
    void aNullOrMalformedErrorStillArrives() {
        assertEquals("", report(null));
        assertEquals("a\ufffdb\ufffd", report(new byte[] {'a', (byte) 0xff, 'b', (byte) 0xe2, 0}));
    }

    @Test
    void anErrorWithNullUserDataFindsItsContext() {
        newRig(onError(text -> heard.add("the wrong context")));
        driver.reportErrorWithNullUserData(context.getPointer(), terminated("misplaced"));
        assertEquals("misplaced", heard.awaitOne());
    }

    @Test
    void detailsArriveReadOnlyAndOtherwiseAreNull() {
        Heard<String> details = new Heard<>();
        Rig detailed = newRig(onError((text, bytes) -> {
            assertTrue(bytes == null || bytes.isReadOnly());
            details.add(bytes == null ? null : UTF_8.decode(bytes).toString());
        }));
        for (int setting = 0; setting < 2; setting++) {
            Setting.ERRORS_HAVE_DETAILS.set(setting);
            driver.reportError(detailed.context.getPointer(), terminated("why"), 1);
            driver.await();
        }
        assertEquals(asList(null, "why\0"), details.soFar());
    }

    @Test
    void printfTextIsReadByItsLength() {
        check(clSetPrintfCallback(context, onPrintf(heard::add)));
        byte[] foreign = ANY_SCRIPT.getBytes(UTF_8);
        assertEquals("unterm", print("unterminated".getBytes(UTF_8), 6));
        assertEquals(ANY_SCRIPT, print(foreign, foreign.length));
        assertEquals("\ufffd", print(new byte[] {(byte) 0xff}, 1));
        assertEquals("", print(foreign, 0));
        assertEquals("", print(null, 5));
    }

    @Test
    void aHandlerThatThrowsHearsTheNextMessage() {
        Consumer<String> faulty = text -> {
            throw new ArithmeticException(text);
        };
        CLContext other = newRig(onError(faulty)).context;
        check(clSetPrintfCallback(other, onPrintf(faulty)));
        for (DriverThreads threads : asList(driver, DriverThreads.inline())) {
            threads.reportError(other.getPointer(), terminated("error"), 2);
            threads.print(other.getPointer(), terminated("print"), 5, 2);
        }
        uncaught.take(8);
    }

    @Test
    void routedMessagesAreCopiedAndKeepTheirOrder() {
        Setting.ERRORS_HAVE_DETAILS.on();
        Rig routed = newRig(onError((text, details) -> heard.add(text + UTF_8.decode(details))));
        check(clSetPrintfCallback(routed.context, onPrintf(heard::add)));
        List<String> expected = new ArrayList<>();
        try (Mailbox mailbox = new Mailbox()) {
            mailbox.route(routed.context);
            for (int i = 1000; i < 1200; i++) {
                driver.reportError(routed.context.getPointer(), terminated("e" + i), 1);
                driver.print(routed.context.getPointer(), terminated("p" + i), 5, 1);
                Collections.addAll(expected, "e" + i + "e" + i + '\0', "p" + i);
            }
            driver.await();
            routed.close();
            assertEquals(0, heard.size());
            assertEquals(400, mailbox.drain());
        }
        assertEquals(expected, heard.soFar());
    }

    private String report(byte[] message) {
        driver.reportError(context.getPointer(), message, 1);
        return heard.take(1).get(0);
    }

    private String print(byte[] text, int length) {
        driver.print(context.getPointer(), text, length, 1);
        return heard.take(1).get(0);
    }
}
