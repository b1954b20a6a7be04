package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.StormyGame;
import dev.clarion.suite.rig.Threads;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The process ends although the driver joins its threads in {@code atexit}. */
class JoiningDriverTest {
    @ParameterizedTest
    @EnumSource
    void whileItsThreadsFireStartAndEnd(Exit exit) {
        Child.withAgent(StormyGame.class, exit).endsWith(exit.status);
    }

    @ParameterizedTest
    @EnumSource
    void whileEventsAreBeingPolled(Exit exit) {
        Child.withAgent(StormyGame.class, exit, Pose.NVIDIA).endsWith(exit.status);
    }

    @ParameterizedTest
    @EnumSource
    void whileItsAttachedThreadsAreIdle(Exit exit) {
        Child.withAgent(Game.class, "idle", exit).endsWith(exit.status);
    }

    @ParameterizedTest
    @EnumSource
    void whileAHandlerBlocksForever(Exit exit) {
        Child.withAgent(Game.class, "blocks", exit).endsWith(exit.status);
    }

    @ParameterizedTest
    @EnumSource(names = {"SYSTEM_EXIT", "HALT"})
    void whenAHandlerEndsIt(Exit exit) {
        Child.withAgent(Game.class, "exits", exit).endsWith(exit.status);
    }

    @Test
    void afterShutdownHooksHaveHadTheirCallbacks() {
        assertMentions(Child.withAgent(WaitsInAHook.class).succeeds(), "heard in a shutdown hook");
    }

    static final class Game {
        public static void main(String[] arguments) {
            String handler = arguments[0];
            Exit exit = Exit.valueOf(arguments[1]);
            DriverThreads.joinAtExit();
            Rig rig = new Rig();
            CountDownLatch entered = new CountDownLatch(1);
            listen(rig.upload(null), () -> {
                if (handler.equals("exits")) exit.take();
                entered.countDown();
                if (handler.equals("blocks")) Threads.blockForever();
            });
            Rig.flush(rig.queue);
            Await.latch(entered);
            exit.take();
        }
    }

    static final class WaitsInAHook {
        public static void main(String[] arguments) {
            DriverThreads.joinAtExit();
            Rig rig = new Rig();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                CountDownLatch heard = new CountDownLatch(1);
                listen(rig.upload(null), heard::countDown);
                Rig.flush(rig.queue);
                Await.latch(heard);
                System.out.println("heard in a shutdown hook");
            }));
        }
    }
}
