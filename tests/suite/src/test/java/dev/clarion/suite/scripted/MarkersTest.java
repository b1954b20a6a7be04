package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.driver.Call;
import dev.clarion.driver.DriverObject;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Rig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;

/** What the driver gets for tasks that wait for a queue. */
class MarkersTest extends ScriptedTest {
    private static final Runnable NOTHING = () -> { };

    private final Mailbox mailbox = new Mailbox();
    private long before;

    @BeforeEach
    void countCalls() {
        Setting.COUNTS_CALLS.on();
        before = Call.MARKER.count();
    }

    @AfterEach
    void closeMailbox() {
        mailbox.cancelAndClose();
    }

    @ParameterizedTest
    @EnumSource
    void oneMarkerForEachDrainThatFindsNewTasks(Pose pose) {
        Rig mine = rigOn(pose);
        for (int frame = 1; frame <= 3; frame++) {
            for (int i = 0; i < 64; i++) mailbox.after(mine.queue, NOTHING);
            assertEquals(frame - 1, markers());
            assertEquals(0, mailbox.drain() + mailbox.drain());
            assertEquals(frame, markers());
        }
        complete();
        assertEquals(3 * 64, growth(Statistics::mailboxBacklog));
        assertEquals(3 * 64, mailbox.drain());
    }

    @Test
    void noneWhereTheGameHasWaited() {
        mailbox.after(rig.queue, NOTHING);
        check(clFinish(rig.queue));
        assertEquals(1, mailbox.drain());
        mailbox.after(rig.queue, NOTHING);
        check(clWaitForEvents(rig.upload(null)));
        assertEquals(asList(1, 0), asList(mailbox.drain(), markers()));
    }

    @Test
    void aWriteThatBlocksProvesNothing() {
        mailbox.after(rig.queue, NOTHING);
        check(clEnqueueWriteBuffer(rig.queue, rig.buffer(4), CL_TRUE, 0, BufferUtils.createByteBuffer(4), null, null));
        assertEquals(asList(0, 1), asList(mailbox.drain(), markers()));
        complete();
    }

    @Test
    void onlyAWaitListThatLeavesTheQueueBringsOneForward() {
        CLEvent earlier = rig.upload(null);
        mailbox.after(rig.queue, NOTHING);
        rig.upload(earlier);
        assertEquals(0, markers());
        CLEvent gate = rig.userEvent();
        rig.upload(gate);
        complete();
        assertEquals(asList(1, 1), asList(mailbox.drain(), markers()));
        check(clSetUserEventStatus(gate, CL_COMPLETE));
        complete();
    }

    @ParameterizedTest
    @EnumSource
    void aMarkerThatHasEndedDoesNotKeepItsContext(Pose pose) {
        int contexts = DriverObject.CONTEXT.alive();
        Rig mine = rigOn(pose);
        mailbox.after(mine.queue, NOTHING);
        mailbox.drain();
        complete();
        mine.close();
        assertEquals(contexts, DriverObject.CONTEXT.alive());
        Await.drained(1, mailbox);
    }

    @Test
    void aReleasedQueueIsRefusedByName() {
        CLCommandQueue queue = rig.newQueue(0);
        check(clReleaseCommandQueue(queue));
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> mailbox.after(queue, NOTHING));
        assertTrue(refusal.getMessage().startsWith("The queue has been released"));
        assertEquals(0, mailbox.pending());
    }

    private int markers() {
        return (int) (Call.MARKER.count() - before);
    }
}
