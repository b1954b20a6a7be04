package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Clarion;
import dev.clarion.EventTimes;
import dev.clarion.Mailbox;
import dev.clarion.driver.Call;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.FunctionTable;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLCapabilities;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** The driver gets the game's calls, and each call pays for its own queue. */
class OnlyTheGamesCallsTest extends ScriptedTest {
    private final Heard<Integer> statuses = new Heard<>();

    @BeforeEach
    void countCalls() {
        Setting.COUNTS_CALLS.on();
    }

    @Test
    void theTableHasAllThatLwjglCanCall() throws IOException {
        new FunctionTable().assertHasAllOf(CLCapabilities.class);
    }

    @ParameterizedTest
    @EnumSource
    void transfersBringNoFlushFinishMarkerOrQuery(Pose pose) {
        Rig mine = rigOn(pose);
        CLCommandQueue queue = mine.newQueue(0);
        CLMem device = mine.buffer(1 << 20);
        ByteBuffer reused = BufferUtils.createByteBuffer(64);
        List<Long> before = unasked();
        for (int i = 0; i < 200; i++) {
            ByteBuffer host = i % 4 > 0 ? reused : BufferUtils.createByteBuffer(64 << i % 15);
            check(clEnqueueWriteBuffer(queue, device, CL_FALSE, 0, host, null, null));
        }
        Await.elapsed(TimeUnit.MILLISECONDS.toNanos(120));
        assertEquals(before, unasked());
        complete();
        check(clReleaseCommandQueue(queue));
        assertEquals(before, unasked());
    }

    @Test
    void onRusticlNoThreadOfTheGamesAsksAfterACommandThatMayBeRunning() {
        Rig rusticl = rigOn(Pose.RUSTICL);
        long before = Call.PENDING_QUERY_ON_MAKERS_THREAD.count();
        try (Mailbox mailbox = new Mailbox()) {
            CLEvent upload = listen(rusticl.upload(null), (event, status) -> statuses.add(status));
            mailbox.onComplete(upload, (event, status) -> statuses.add(status));
            assertEquals(asList(Mailbox.PENDING, 0), asList(mailbox.status(mailbox.track(upload)), mailbox.drain()));
            assertEquals(0, growth(now -> now.mailboxBacklog()));
            check(clReleaseCommandQueue(rusticl.queue));
            assertEquals(before, Call.PENDING_QUERY_ON_MAKERS_THREAD.count());
            complete();
        }
        assertEquals(asList(CL_COMPLETE, CL_COMPLETE), statuses.await(2));
    }

    @Test
    void onRusticlFinishWaitsForWhatADrainHasFlushed() {
        Rig rusticl = rigOn(Pose.RUSTICL);
        try (Mailbox mailbox = new Mailbox()) {
            CLEvent upload = rusticl.upload(null);
            mailbox.onComplete(upload, (event, status) -> statuses.add(status));
            long flushes = Call.FLUSH.count();
            assertEquals(asList(0, 0, flushes + 1), asList(mailbox.drain(), mailbox.drain(), Call.FLUSH.count()));
            check(clFinish(rusticl.queue));
            assertEquals(CL_COMPLETE, EventTimes.of(upload).status());
        }
    }

    @Test
    void aWaitAndADrainTouchNoOtherQueue() {
        CLEvent gate = rig.userEvent();
        try (Mailbox others = new Mailbox(); Mailbox own = new Mailbox()) {
            for (int i = 0; i < 100; i++) others.onComplete(rig.upload(rig.newQueue(0), gate), (event, status) -> { });
            CLEvent upload = rig.upload(null);
            own.onComplete(upload, (event, status) -> statuses.add(status));
            List<Long> before = unasked();
            assertEquals(0, own.drain());
            check(clWaitForEvents(upload));
            assertEquals(1, own.drain());
            assertEquals(asList(before.get(0) + 1, before.get(1), before.get(2), before.get(3) + 2), unasked());
            check(clSetUserEventStatus(gate, CL_COMPLETE));
            complete();
        }
    }

    @Test
    void aRefusedQueryOfClarionsDoesNotReachTheErrorHandler() {
        Heard<String> errors = new Heard<>();
        Pose.OPENCL_ON_12.take();
        Rig mine = newRig(onError(errors::add));
        CLCommandQueue profiled = mine.newQueue(CL_QUEUE_PROFILING_ENABLE);
        CLEvent upload = mine.upload(profiled, null);
        check(clFinish(profiled));
        Clarion.statistics();
        assertFalse(EventTimes.of(upload).hasTimes());
        assertEquals(emptyList(), errors.soFar());
        clGetEventProfilingInfo(upload, CL_PROFILING_COMMAND_END, BufferUtils.createByteBuffer(8), null);
        assertEquals(1, errors.size());
    }

    private static List<Long> unasked() {
        return Stream.of(Call.FLUSH, Call.FINISH, Call.MARKER, Call.STATUS_QUERY).map(Call::count).collect(toList());
    }
}
