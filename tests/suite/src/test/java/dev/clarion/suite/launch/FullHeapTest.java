package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Handlers.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CLEventCallback;

/** A driver's thread cannot attach while the heap is full, and its callback must not be lost for that. */
class FullHeapTest {
    @Test
    void theCallbackArrivesOnceThereIsRoom() {
        Child.withAgent(Game.class).option("-Xmx16m").succeeds();
    }

    static final class Game {
        private static Object[] ballast;

        public static void main(String[] arguments) {
            Rig rig = new Rig();
            AtomicInteger calls = new AtomicInteger();
            CLEventCallback handler = onEvent(calls::incrementAndGet);
            // The first round loads every class that the second needs.
            for (int round = 1; round <= 2; round++) {
                DriverThreads thread = DriverThreads.fresh(1);
                Markers.listenTo(rig.queue, 1, handler);
                if (round == 2) fillHeap();
                thread.complete();
                thread.await();
                ballast = null;
                Await.count(round, calls::get);
            }
        }

        private static void fillHeap() {
            for (int size = 1 << 16; size > 0; size /= 16) {
                try {
                    while (true) {
                        Object[] link = new Object[size];
                        link[0] = ballast;
                        ballast = link;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces may still fit.
                }
            }
        }
    }
}
