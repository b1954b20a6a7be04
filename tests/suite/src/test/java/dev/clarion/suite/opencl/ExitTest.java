package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.stream.Collectors.toList;

import dev.clarion.Futures;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.BusyGame;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Threads;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;

/** Every way out of the JVM ends the process, with the right status, whatever the handlers are doing. */
class ExitTest {
    @ParameterizedTest
    @EnumSource
    void withCallbacksInFlight(Exit exit) {
        Child.withAgent(BusyGame.class, exit).endsWith(exit.status);
    }

    @ParameterizedTest
    @EnumSource
    void withAHandlerThatBlocksForever(Exit exit) {
        Driver.assumeThreads();
        Child.withAgent(BlockedGame.class, exit).endsWith(exit.status);
    }

    @Test
    void fromInsideAHandler() {
        Child.withAgent(QuittingHandler.class).endsWith(Exit.SYSTEM_EXIT.status);
    }

    @Test
    void whileAFutureIsBuilding() {
        Driver.assumeCompiler();
        Child.withAgent(BuildingGame.class).endsWith(Exit.SYSTEM_EXIT.status);
    }

    static final class BuildingGame {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            // Options that never recur keep the driver's cache from answering.
            List<Future<?>> builds = Stream.generate(() -> "-DUNIQUE=" + System.nanoTime()).limit(20)
                    .map(options -> Futures.build(rig.program(GOOD_SOURCE), options, Runnable::run)).collect(toList());
            Await.result(builds.get(0));
            Exit.SYSTEM_EXIT.take();
        }
    }

    static final class BlockedGame {
        public static void main(String[] arguments) {
            CountDownLatch entered = new CountDownLatch(1);
            runOnDriverThread(() -> {
                entered.countDown();
                Threads.blockForever();
            });
            Await.latch(entered);
            Exit.valueOf(arguments[0]).take();
        }
    }

    static final class QuittingHandler {
        public static void main(String[] arguments) {
            runOnDriverThread(Exit.SYSTEM_EXIT::take);
            Threads.blockForever();
        }
    }

    private static void runOnDriverThread(Runnable handler) {
        Rig rig = new Rig();
        CLEvent gate = rig.userEvent();
        listen(rig.upload(gate), handler);
        rig.openAndFlush(gate);
    }
}
