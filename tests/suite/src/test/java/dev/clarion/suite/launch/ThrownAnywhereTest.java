package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Futures;
import dev.clarion.Mailbox;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.nio.ByteBuffer;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** Whatever is thrown, wherever, leaves Clarion usable. */
class ThrownAnywhereTest {
    @ParameterizedTest
    @ValueSource(strings = {"count", "transfer", "drain"})
    void aStackOverflowAtEveryDepth(String call) {
        Child.withAgent(Overflows.class, call).succeeds();
    }

    @Test
    void aStackOverflowLosesNoCleanUp() {
        Child.withAgent(CleanUps.class).succeeds();
    }

    @Test
    void aStoppedThreadOfClarionsGoesOn() {
        assumeTrue(System.getProperty("java.specification.version").matches("1\\.8|9|1\\d"), "Thread.stop is gone");
        Child.withAgent(Stops.class).succeeds();
    }

    static final class Overflows {
        private static final int ROUNDS = 30;
        private static Runnable call;
        private static int ran;

        public static void main(String[] arguments) throws Exception {
            Setting.COMPLETE_AT_ONCE.on();
            Rig rig = new Rig();
            Mailbox mailbox = new Mailbox();
            CLMem memory = rig.buffer(64);
            ByteBuffer host = BufferUtils.createByteBuffer(64);
            Runnable count = () -> clRetainMemObject(memory);
            Runnable transfer = () -> {
                clEnqueueWriteBuffer(rig.queue, memory, CL_FALSE, 0, host, null, null);
                clFinish(rig.queue);
            };
            call = arguments[0].equals("count") ? count : arguments[0].equals("transfer") ? transfer : mailbox::drain;
            call.run();
            ObjIntConsumer<CLEvent> handler = (event, status) -> ran++;
            FutureTask<?> game = new FutureTask<>(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    for (int i = 0; i < 3; i++) mailbox.onComplete(rig.upload(null), handler);
                    descend();
                }
            }, null);
            new Thread(null, game, "game", 256 << 10).start();
            Await.result(game);
            Await.result(Threads.start(() -> {
                count.run();
                transfer.run();
                mailbox.close();
            }));
            assertEquals(3 * ROUNDS, ran);
        }

        /** Tries the call at each depth, from the deepest upwards, until it fits. */
        private static void descend() {
            try {
                descend();
            } catch (StackOverflowError tooDeep) {
                call.run();
            }
        }
    }

    static final class CleanUps {
        public static void main(String[] arguments) throws Exception {
            Setting.COMPLETE_AT_ONCE.on();
            Rig rig = new Rig();
            Mailbox level = new Mailbox();
            AtomicInteger left = new AtomicInteger();
            Runnable task = () -> fail("a cancelled task ran");
            Runnable cleanUp = left::decrementAndGet;
            Runnable add = () -> {
                level.after(rig.queue, task, cleanUp);
                left.incrementAndGet();
            };
            for (int i = 0; i < 10; i++) add.run();
            for (Runnable call : new Runnable[] {level::cancelAndClose, add}) {
                Overflows.call = call;
                FutureTask<?> game = new FutureTask<>(Overflows::descend, null);
                new Thread(null, game, "game", 256 << 10).start();
                Await.result(game);
                assertTrue(level.awaitIdle(Await.LIMIT_SECONDS, TimeUnit.SECONDS));
                assertEquals(0, left.get());
            }
        }
    }

    static final class Stops {
        public static void main(String[] arguments) throws Exception {
            Setting.COMPLETE_AT_ONCE.on();
            Rig rig = new Rig();
            CLEvent first = rig.userEvent();
            FutureTask<Thread> seen = new FutureTask<>(Thread::currentThread);
            Futures.of(first, Runnable::run).thenRun(seen);
            rig.open(first);
            Thread background = Await.result(seen);
            for (int round = 0; round < 5; round++) {
                Await.until("it to sleep", () -> background.getState() == Thread.State.TIMED_WAITING);
                Thread.class.getMethod("stop").invoke(background);
                Await.elapsed(TimeUnit.MILLISECONDS.toNanos(20));
                Await.result(Futures.of(rig.upload(null), Runnable::run));
            }
        }
    }
}
