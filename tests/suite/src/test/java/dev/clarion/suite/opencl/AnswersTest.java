package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.EventTimes;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.MailboxFixture;
import dev.clarion.suite.rig.Rig;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLProgram;

/** A handler that runs after its context has ended gets the answers that the driver gave before. */
class AnswersTest extends MailboxFixture {
    @Test
    void anEventKeepsItsStatusTypeAndTimesThoughItsAddressIsReused() {
        CLCommandQueue queue = rig.newQueue(CL_QUEUE_PROFILING_ENABLE);
        CLEvent upload = rig.upload(queue, null);
        check(clFinish(queue));
        List<Object> expected = describe(upload);
        Heard<List<Object>> heard = new Heard<>();
        mailbox.onComplete(upload, (event, status) -> heard.add(describe(event)));
        rig.close();

        try (Rig next = new Rig()) {
            for (int i = 0; i < 100; i++) check(clSetUserEventStatus(next.userEvent(), CL_COMPLETE));
            Await.drained(1, mailbox);
        }
        assertEquals(expected, heard.awaitOne());
    }

    @Test
    void anEventThatIsGoneRefusesAllButQueries() {
        Heard<Integer> codes = new Heard<>();
        mailbox.onComplete(rig.finishedUpload(), (event, status) -> {
            codes.add(clWaitForEvents(event));
            codes.add(clRetainEvent(event));
            codes.add(clSetEventCallback(event, CL_COMPLETE, onEvent(this::noteThread)));
            codes.add(clGetEventInfo(event, CL_EVENT_CONTEXT, BufferUtils.createByteBuffer(1), null));
        });
        rig.close();
        Await.drained(1, mailbox);
        assertEquals(asList(CL_SUCCESS, CL_INVALID_EVENT, CL_INVALID_EVENT, CL_INVALID_VALUE), codes.soFar());
    }

    @Test
    void aProgramKeepsItsBuildLogAndMakesNoKernel() {
        mailbox.route(rig.context);
        Heard<Object> heard = new Heard<>();
        CLProgram program = rig.program(BAD_SOURCE);
        clBuildProgram(program, rig.device, "", onBuild(built -> {
            IntBuffer error = BufferUtils.createIntBuffer(1);
            assertFalse(clCreateKernel(built, "mark", error).isValid());
            assertEquals(nCopies(3, CL_INVALID_PROGRAM),
                    asList(error.get(0), clRetainProgram(built), clBuildProgram(built, rig.device, "", null)));
            heard.add(describe(built));
        }));
        awaitBacklog(1);
        List<Object> expected = describe(program);
        rig.close();
        assertEquals(1, mailbox.drain());
        assertEquals(singletonList(expected), heard.soFar());
    }

    private static List<Object> describe(CLEvent event) {
        return asList(event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS), event.getInfoInt(CL_EVENT_COMMAND_TYPE),
                EventTimes.of(event).hasTimes() ? event.getProfilingInfoLong(CL_PROFILING_COMMAND_END) : "no times");
    }

    private List<Object> describe(CLProgram program) {
        return asList(program.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS),
                program.getBuildInfoString(rig.device, CL_PROGRAM_BUILD_LOG));
    }
}
