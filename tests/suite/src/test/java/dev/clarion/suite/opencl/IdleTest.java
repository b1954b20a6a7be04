package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Census;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.OneShot;
import dev.clarion.suite.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.lwjgl.PointerBuffer;

/** With nothing pending, Clarion costs nothing. */
class IdleTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void noThreadOfClarionsWakes() {
        Child.withAgent(Rests.class).succeeds();
    }

    @Test
    void eventsThatAreNeverLookedUpLeaveTheHeapAloneAndCanStillBeFound() {
        Driver.onlyOn(Driver.SCRIPTED, "the driver makes no difference");
        Child.withAgent(IgnoresEvents.class).option("-Xmx16m").succeeds();
    }

    static final class Rests {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig(onError(text -> { }));
            Mailbox mailbox = new Mailbox();
            mailbox.track(rig.finishedUpload());
            check(clSetMemObjectDestructorCallback(rig.buffer(64), onDestroy(at -> { })));
            CountDownLatch heard = new CountDownLatch(2);
            OneShot.COMMAND.provoke(rig, new Census(), heard::countDown);
            check(clReleaseEvent(listen(rig.userEvent(), heard::countDown)));
            Await.latch(heard);
            Await.result(Futures.of(rig.finishedUpload(), Runnable::run));

            // A thread that woke on a timer would never be found at rest for so long.
            Await.until("Clarion's threads to rest", () -> {
                List<String> before = wakeUps();
                Await.elapsed(TimeUnit.MILLISECONDS.toNanos(1200));
                return !before.isEmpty() && before.equals(wakeUps());
            });
        }

        private static List<String> wakeUps() {
            List<String> counts = new ArrayList<>();
            for (File task : new File("/proc/self/task").listFiles()) {
                try {
                    List<String> status = Files.readAllLines(task.toPath().resolve("status"));
                    if (status.get(0).matches("Name:\\s+Clarion (watcher|courier|poller|helper|futures)")) {
                        status.stream().filter(line -> line.startsWith("voluntary")).forEach(counts::add);
                    }
                } catch (IOException ended) {
                    // Not one of Clarion's, which never end.
                }
            }
            return counts;
        }
    }

    static final class IgnoresEvents {
        public static void main(String[] arguments) {
            Setting.COMPLETE_AT_ONCE.on();
            Rig rig = new Rig();
            PointerBuffer event = PointerBuffer.allocateDirect(1);
            check(clEnqueueMarkerWithWaitList(rig.queue, null, event));
            long first = event.get(0);
            for (int i = 0; i < 500_000; i++) check(clEnqueueMarkerWithWaitList(rig.queue, null, event));
            assertNull(rig.newQueue(0).getCLEvent(first));
            assertEquals(first, rig.queue.getCLEvent(first).getPointer());
            assertSame(rig.queue.getCLEvent(first), rig.queue.getCLEvent(first));
        }
    }
}
