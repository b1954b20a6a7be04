package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEvent;

/** What a handler finds on a thread of the driver's. */
class DriverThreadTest extends OpenCLTest {
    @Test
    void isAttachedOnceAsANamedDaemonWithAContextLoader() throws Exception {
        Driver.assumeThreads();
        Heard<Thread> threads = new Heard<>();
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 500; i++) listen(rig.upload(gate), () -> threads.add(Thread.currentThread()));
        rig.openAndFlush(gate);

        Set<Thread> drivers = new HashSet<>(threads.await(500));
        drivers.removeIf(thread -> thread == Thread.currentThread() || thread.getName().equals("Clarion courier"));
        assertFalse(drivers.isEmpty());
        assertTrue(drivers.size() <= 2 * Runtime.getRuntime().availableProcessors() + 8, "threads: " + drivers.size());
        for (Thread thread : drivers) {
            assertTrue(thread.getName().matches("Clarion (driver \\d+|poller)"), thread.getName());
            Await.until("it to leave its handler", thread::isDaemon);
            assertSame(getClass(), thread.getContextClassLoader().loadClass(getClass().getName()));
        }
    }

    @Test
    void oneHandlersInterruptDoesNotReachTheNext() {
        Driver.assumeThreads();
        Thread game = Thread.currentThread();
        Heard<Boolean> interrupted = new Heard<>();
        CLEvent gate = rig.userEvent();
        for (int i = 0; i < 50; i++) {
            listen(rig.upload(gate), () -> {
                interrupted.add(Thread.currentThread().isInterrupted());
                if (Thread.currentThread() != game) Thread.currentThread().interrupt();
            });
        }
        rig.openAndFlush(gate);
        assertFalse(interrupted.await(50).contains(true));
    }
}
