package dev.clarion.suite.lwjgl3;

import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.DriverObject;
import dev.clarion.suite.rig.CheckedTest;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import org.junit.jupiter.api.AfterEach;

/** A test with a context and a mailbox of its own. */
abstract class RawTest extends CheckedTest {
    final Raw raw = new Raw();
    final Mailbox mailbox = new Mailbox();
    final Heard<Integer> statuses = new Heard<>();

    @AfterEach
    final void closeBoth() {
        mailbox.cancelPending();
        mailbox.close();
        raw.close();
        if (Driver.is(Driver.SCRIPTED)) assertEquals(0, DriverObject.deadUses());
    }
}
