package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLEvent;

/** Handlers and game threads may retain, release, query and enqueue at the same time. */
class EventThreadSafetyTest extends OpenCLTest {
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void handlersReleaseTheirEventsWhileTheGameEnqueues() {
        Driver.assumeQueriesInHandlers();
        Set<Long> addresses = new HashSet<>();
        for (int i = 0; i < 5000; i++) {
            CLEvent mine = rig.upload(null);
            assertNotNull(mine, "a live event is missing from its queue");
            addresses.add(mine.getPointer());
            listen(mine, (event, status) -> {
                assertSame(mine, rig.queue.getCLEvent(event.getPointer()));
                check(clRetainEvent(event));
                assertEquals(CL_COMPLETE, event.getInfoInt(CL_EVENT_COMMAND_EXECUTION_STATUS));
                check(clReleaseEvent(event));
                check(clReleaseEvent(event));
                calls.incrementAndGet();
            });
            if (i % 64 == 0) Rig.flush(rig.queue);
        }
        check(clFinish(rig.queue));
        Await.count(5000, calls::get);
        for (long address : addresses) assertNull(rig.queue.getCLEvent(address), "a dead event is left on its queue");
    }

    @Test
    void twoThreadsRetainAndReleaseOneEvent() throws Exception {
        Driver.assumeThreads();
        CLEvent event = rig.finishedUpload();
        Threads.race(2, index -> {
            for (int i = 0; i < 50_000; i++) {
                check(clRetainEvent(event));
                check(clReleaseEvent(event));
            }
        });
        assertEquals(1, event.getReferenceCount());
        assertSame(event, rig.queue.getCLEvent(event.getPointer()));
    }

    @Test
    void ofTwoThreadsThatReleaseTheLastReferenceOneWins() throws Exception {
        Driver.assumeThreads();
        List<CLEvent> events = Stream.generate(() -> rig.upload(null)).limit(3000).collect(toList());
        check(clFinish(rig.queue));
        Threads.race(2, index -> events.forEach(event -> {
            if (releaseUnlessReleased(event)) calls.incrementAndGet();
        }));
        assertEquals(events.size(), calls.get());
    }

    @Test
    void theGameReleasesAQueueWhileHandlersReleaseItsEvents() {
        List<CLEvent> events = new ArrayList<>();
        for (int round = 0; round < 20; round++) {
            CLCommandQueue queue = rig.newQueue(0);
            CLEvent gate = rig.userEvent();
            for (int i = 0; i < 100; i++) {
                events.add(listen(rig.upload(queue, i == 0 ? gate : null), (event, status) -> {
                    releaseUnlessReleased(event);
                    calls.incrementAndGet();
                }));
            }
            check(clSetUserEventStatus(gate, CL_COMPLETE));
            Rig.flush(queue);
            check(clReleaseCommandQueue(queue));
        }
        Await.count(events.size(), calls::get);
        for (CLEvent event : events) assertEquals(0, event.getReferenceCount());
    }

    @Test
    void aHandlerRegistersTheNextHandler() {
        CLEvent gate = rig.userEvent();
        CLEvent next = rig.userEvent();
        CountDownLatch registered = new CountDownLatch(1);
        listen(rig.upload(gate), () -> {
            listen(next, calls::incrementAndGet);
            registered.countDown();
        });
        rig.open(gate);
        Await.latch(registered);
        rig.open(next);
        Await.count(1, calls::get);
    }

    private static boolean releaseUnlessReleased(CLEvent event) {
        int code = clReleaseEvent(event);
        if (code != CL_INVALID_EVENT) check(code);
        return code == CL_SUCCESS;
    }
}
