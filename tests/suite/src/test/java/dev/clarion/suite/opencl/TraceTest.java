package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import com.fasterxml.jackson.databind.JsonNode;
import dev.clarion.Clarion;
import dev.clarion.EventTimes;
import dev.clarion.Futures;
import dev.clarion.Hook;
import dev.clarion.Kind;
import dev.clarion.Queues;
import dev.clarion.Timeline;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.HookLog;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Renamed;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Trace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** What a trace that the game starts and stops contains. */
class TraceTest extends MailboxFixture {
    private Path file;

    @BeforeEach
    void startTrace(@TempDir Path folder) throws IOException {
        file = folder.resolve("a trace.json");
        Clarion.startTrace(file);
    }

    @AfterEach
    void stopTrace() throws IOException {
        Clarion.stopTrace();
    }

    @Test
    void hasASliceForEachCallbackNamedAfterItsHandler() throws IOException {
        Set<OneShot> shots = EnumSet.allOf(OneShot.class);
        if (Driver.is(Driver.NVIDIA)) shots.remove(OneShot.NATIVE_KERNEL);
        for (OneShot shot : shots) shot.provoke(rig, census, this::noteThread);
        Trace trace = finish();
        assertEquals(shots.size(), trace.callbackNames().size());
        for (String name : trace.callbackNames()) assertMentions(name, "Handlers$");
        assertEquals(0, trace.dropped());
    }

    @Test
    void hasAnArrowFromEachRegistrationToItsCallback() throws IOException {
        for (int i = 0; i < 20; i++) OneShot.COMMAND.provoke(rig, census, this::noteThread);
        Trace trace = finish();
        assertEquals(20, arrowEnds(trace, "s", "registered", "register").size());
        assertEquals(arrowEnds(trace, "s", "registered", "register"), arrowEnds(trace, "f", "registered", "callback"));
    }

    @Test
    void showsADrainAroundItsHandlersOnAThreadOfAnyName() throws Exception {
        String name = "\"quoted\" \\ \n\t\u0001 игра 遊戲 🎮 </script>";
        arrive(3, this::noteThread);
        Thread game = new Thread(mailbox::drain, name);
        game.start();
        game.join();
        Trace trace = finish();
        assertEquals(1, trace.slices("drain").size());
        JsonNode drain = trace.slices("drain").get(0);
        assertEquals(name, trace.track(drain));
        assertEquals(3, trace.slices("callback").stream().filter(slice -> Trace.encloses(drain, slice)).count());
    }

    @Test
    void leadsFromEachEnqueueToItsCommandAndOnToItsHandler() throws IOException {
        Driver.assumeDeviceTimes();
        for (long properties : new long[] {CL_QUEUE_PROFILING_ENABLE, 0}) {
            CLCommandQueue queue = rig.newQueue(properties);
            if (properties == 0) Timeline.nameQueue(queue, "terrain \"ü\"");
            CLEvent gate = rig.userEvent();
            for (int i = 0; i < 3; i++) listen(rig.upload(queue, gate), this::noteThread);
            for (int i = 0; i < 2; i++) mailbox.onComplete(rig.upload(queue, gate), (event, status) -> noteThread());
            rig.open(gate);
            check(clFinish(queue));
            Await.drained(2, mailbox);
        }
        Trace trace = finish();
        List<JsonNode> commands = trace.slices("command");
        assertEquals(new HashSet<>(Arrays.asList("OpenCL queue 1", "terrain \"ü\"")),
                commands.stream().map(trace::track).collect(toSet()));
        for (JsonNode command : commands) assertEquals(64, command.at("/args/bytes").asInt());
        assertEquals(10, arrowEnds(trace, "s", "enqueued", "enqueue").size());
        assertEquals(arrowEnds(trace, "s", "enqueued", "enqueue"), arrowEnds(trace, "f", "enqueued", "command"));
        assertEquals(10, arrowEnds(trace, "s", "ended", "command").size());
        assertEquals(arrowEnds(trace, "s", "ended", "command"), arrowEnds(trace, "f", "ended", "callback"));
    }

    @Test
    void aQueueFromBeforeTheTraceShowsItsEnqueues() throws IOException {
        rig.finishedUpload();
        Trace trace = finish();
        assertEquals(singletonList("WriteBuffer"), trace.names("enqueue"));
        assertEquals(64, trace.slices("enqueue").get(0).at("/args/bytes").asInt());
        assertEquals(singletonList("clFinish"), trace.names("blocked"));
    }

    @Test
    void theGamesQueriesAnswerAsWithoutATrace() throws IOException {
        CLCommandQueue queue = rig.newQueue(0);
        CLEvent gate = rig.userEvent();
        CLEvent traced = rig.upload(queue, gate);
        int references = traced.getInfoInt(CL_EVENT_REFERENCE_COUNT);
        Clarion.stopTrace();
        CLEvent plain = rig.upload(gate);
        assertEquals(plain.getInfoInt(CL_EVENT_REFERENCE_COUNT), references);
        rig.open(gate);
        check(clFinish(queue));
        ByteBuffer value = BufferUtils.createByteBuffer(8);
        check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, value, null));
        assertEquals(0, value.getLong(0));
        assertEquals(clGetEventProfilingInfo(plain, CL_PROFILING_COMMAND_END, value, null),
                clGetEventProfilingInfo(traced, CL_PROFILING_COMMAND_END, value, null));
        assertEquals(EventTimes.of(plain).hasTimes(), EventTimes.of(traced).hasTimes());
        assertFalse(Queues.isProfilingEnabled(queue));
    }

    @Test
    void theEventOfACommandKeepsNoBufferAlive() {
        Driver.assumeThreads();
        CLCommandQueue queue = rig.newQueue(0);
        CLMem buffer = rig.buffer(64);
        CLEvent gate = rig.userEvent();
        check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BufferUtils.createByteBuffer(64), list(gate), null));
        check(clSetMemObjectDestructorCallback(buffer, onDestroy(address -> noteThread())));
        check(clReleaseMemObject(buffer) | clSetUserEventStatus(gate, CL_COMPLETE));
        Rig.flush(queue);
        assertNotNull(threads.awaitOne());
    }

    @Test
    void showsFramesAndNamesAFutureAfterTheGamesLine() throws Exception {
        Timeline.markFrame();
        mailbox.await(Futures.of(rig.finishedUpload(), mailbox), Await.LIMIT_SECONDS, TimeUnit.SECONDS);
        Timeline.markFrame();
        Await.result(Futures.of(rig.finishedUpload(), Runnable::run));
        Timeline.markFrame();
        Trace trace = finish();
        assertEquals(2, trace.slices("frame").size());
        assertEquals(2, trace.callbackNames().size());
        for (String name : trace.callbackNames()) assertMentions(name, "showsFramesAndNames", "TraceTest.java:");
    }

    @Test
    void keepsTheNameOfAHandlerClassInAnyScript() throws Exception {
        String name = "Обработчик\"遊戲\\";
        listen(rig.finishedUpload(), Renamed.handlerCalled(name));
        assertEquals(singletonList(name), finish().callbackNames());
    }

    @Test
    void recordsBesideAHook() throws IOException {
        HookLog log = new HookLog();
        Hook.set(Kind.EVENT, log);
        OneShot.COMMAND.provoke(rig, census, this::noteThread);
        log.entries.await(4);
        assertEquals(1, finish().callbackNames().size());
    }

    @Test
    void aSecondTraceHasOnlyWhatRanDuringIt() throws IOException {
        CLEvent straddling = listen(rig.userEvent(), this::noteThread);
        OneShot.DESTRUCTOR.provoke(rig, census, this::noteThread);
        threads.awaitOne();
        Clarion.stopTrace();
        Clarion.startTrace(file);
        rig.open(straddling);
        List<String> names = finish().callbackNames();
        assertEquals(1, names.size());
        assertMentions(names.get(0), "Handlers$");
    }

    @Test
    void anUnwritablePathIsNamed() throws IOException {
        Clarion.stopTrace();
        Path impossible = file.resolve("inside a file.json");
        assertMentions(assertThrows(IOException.class, () -> Clarion.startTrace(impossible)).getMessage(), "a trace");
    }

    private Trace finish() throws IOException {
        for (Kind kind : Kind.values()) awaitFreed(kind);
        Clarion.stopTrace();
        return new Trace(file);
    }

    /** The ids of the flow events that lie in a slice of the category, which is how a viewer binds them. */
    private static Set<JsonNode> arrowEnds(Trace trace, String phase, String name, String category) {
        return trace.arrowEnds(phase, name).stream()
                .filter(end -> trace.slices(category).stream().anyMatch(slice -> Trace.encloses(slice, end)))
                .map(end -> end.required("id")).collect(toSet());
    }
}
