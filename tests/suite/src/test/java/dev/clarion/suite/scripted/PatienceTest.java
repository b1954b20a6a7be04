package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.emptyList;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.driver.DriverObject;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;

/** However long a driver takes, Clarion makes up no status and no callback. */
class PatienceTest extends ScriptedTest {
    private final Heard<Object> heard = new Heard<>();

    /** All poses wait together, since the wait is long. AMD's own release would finish the work. */
    private Stream<Rig> everyDriver() {
        return Stream.of(Pose.values()).filter(pose -> pose != Pose.AMD).flatMap(pose -> Stream.of(0, 1).map(is3 -> {
            Setting.OPENCL_3.set(is3);
            return rigOn(pose);
        }));
    }

    @Test
    void slowWorkAndItsBufferOutlastAReleasedContextWithAnUnsetUserEvent() {
        int contextsBefore = DriverObject.CONTEXT.alive();
        Setting.DEFER_DESTRUCTORS.on();
        List<Rig> rigs = everyDriver().collect(toList());
        for (Rig mine : rigs) {
            mine.userEvent();
            listen(mine.upload(null), (event, status) -> heard.add(status));
            check(clSetMemObjectDestructorCallback(mine.buffer(64), onDestroy(at -> heard.add("destroyed"))));
            mine.close();
        }
        Await.longerThanAnyTimer();
        assertEquals(emptyList(), heard.soFar());

        complete();
        assertEquals(nCopies(rigs.size(), CL_COMPLETE), heard.take(rigs.size()));
        runDeferred();
        assertEquals(nCopies(rigs.size(), "destroyed"), heard.take(rigs.size()));
        Await.until("the contexts to end", () -> {
            runDeferred();
            return DriverObject.CONTEXT.alive() <= contextsBefore;
        });
    }

    @Test
    void handlersOfFinishedWorkWaitForTheDriversOwnThread() {
        List<Rig> rigs = everyDriver().collect(toList());
        Setting.DEFER_LATE_EVENT_CALLBACKS.on();
        for (Rig mine : rigs) {
            CLEvent finished = mine.finishedUpload();
            mine.finishedUpload();
            listen(finished, () -> heard.add(Thread.currentThread()));
        }
        Await.longerThanAnyTimer();
        assertEquals(emptyList(), heard.soFar());

        runDeferred();
        Set<Object> threads = new HashSet<>(heard.await(rigs.size()));
        assertEquals(1, threads.size());
        assertMentions(threads.toString(), "Clarion driver");
    }

    @Test
    void workBehindAnAbandonedEventStaysPendingUntilTheDriverEndsIt() {
        Rig mine = rigOn(Pose.POCL_7);
        CLEvent gate = mine.userEvent();
        listen(mine.upload(gate), (event, status) -> heard.add(status));
        mine.close();
        Await.longerThanAnyTimer();
        assertEquals(emptyList(), heard.soFar());
        DriverThreads.cancelAll();
        assertEquals(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, heard.awaitOne());
    }
}
