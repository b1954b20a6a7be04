package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A driver's thread cannot attach while the heap is full, and its callback must not be lost for that. */
class FullHeapTest {
    @ParameterizedTest
    @EnumSource
    void theCallbackRunsBeforeTheDriverGoesOn(Callback callback) {
        Child.withAgent(Game.class, callback).option("-Xmx16m").succeeds();
    }

    enum Callback { EVENT, NATIVE_KERNEL, MESSAGE }

    static final class Game {
        private static Object[] ballast;
        private static volatile int outcomes;

        public static void main(String[] arguments) {
            Callback callback = Callback.valueOf(arguments[0]);
            // A message needs heap for its text, so there the error is what must arrive.
            if (callback == Callback.MESSAGE) Thread.setDefaultUncaughtExceptionHandler((on, thrown) -> outcomes++);
            Rig rig = new Rig(onError(text -> outcomes++));
            byte[] text = {'x', 0};
            // The first round loads every class that the second needs.
            for (int round = 1; round <= 2; round++) {
                DriverThreads thread = DriverThreads.fresh(1);
                if (callback == Callback.EVENT) Markers.listenTo(rig.queue, 1, onEvent(() -> outcomes++));
                if (callback == Callback.NATIVE_KERNEL) {
                    check(clEnqueueNativeKernel(rig.queue, nativeKernel(none -> outcomes++), null, null, null, null));
                }
                Await.until("a thread to stand by", () -> Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(it -> it.getName().equals("Clarion standby")));
                if (round == 2) fillHeap();
                thread.complete();
                if (callback == Callback.MESSAGE) thread.reportError(rig.context.getPointer(), text, 1);
                thread.await();
                int inTime = outcomes;
                ballast = null;
                assertEquals(round, inTime);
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
