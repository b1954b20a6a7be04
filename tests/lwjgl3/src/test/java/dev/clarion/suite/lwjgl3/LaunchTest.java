package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Api;
import dev.clarion.Clarion;
import dev.clarion.Handles;
import dev.clarion.InstallException;
import dev.clarion.Mailbox;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Heard;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CLEventCallback;
import org.lwjgl.system.Configuration;

/** Whole processes: installing, signals and exits. */
class LaunchTest {
    private static Child start(String way, Class<?> game) {
        return way.equals("agent") ? Child.withAgent(game, way) : Child.withoutAgent(game, way);
    }

    @ParameterizedTest
    @ValueSource(strings = {"agent", "early", "late"})
    void javasExceptionsAndFailuresSurviveTheDriver(String way) {
        assertEquals(Collections.emptyList(), Child.messages(start(way, Plays.class).succeeds()));
    }

    @Test
    void ctrlCRunsTheShutdownHooks() {
        Child.assertMentions(start("agent", Interrupted.class).endsByCtrlC(), "hook ran");
    }

    @ParameterizedTest
    @EnumSource
    void theProcessEndsWithCallbacksInFlight(Exit exit) {
        Driver.assumeThreads();
        Child.withAgent(Busy.class, exit).endsWith(exit.status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"agent", "early", "late"})
    void aCallWhileOpenCLIsNotLoadedSaysSo(String way) {
        start(way, LoadsExplicitly.class).succeeds();
    }

    private static void build(Raw raw) {
        check(clBuildProgram(raw.program(SOURCE), raw.device, "", null, 0));
    }

    static final class Plays {
        static volatile int zero;

        public static void main(String[] way) throws Exception {
            if (way[0].equals("early")) Clarion.install();
            Raw raw = new Raw();
            build(raw);
            long earlier = raw.upload();
            long gate = raw.gate();
            Heard<Integer> statuses = new Heard<>();
            try (Mailbox mailbox = new Mailbox()) {
                assertThrows(ArithmeticException.class, () -> assertEquals(0, 1 / zero));
                assertTrue(Clarion.isInstalled(Api.OPENCL) && !Clarion.isInstalled(Api.OPENGL));
                assertThrows(InstallException.class, mailbox::routeOpenGL);
                mailbox.onEvent(earlier, (event, status) -> statuses.add(status(event)));
                check(clReleaseEvent(earlier));
                if (Driver.is(Driver.SCRIPTED, Driver.OCLGRIND)) check(clFinish(raw.queue));
                Await.drained(1, mailbox);
                check(clSetEventCallback(gate, CL_COMPLETE, (event, status, data) -> statuses.add(status), 0));
                raw.fail(gate);
                mailbox.onEvent(raw.gate(), (event, status) -> fail("closing cancels it"));
            }
            assertEquals(Arrays.asList(CL_COMPLETE, FAILURE), statuses.await(2));
            CL.destroy();
        }
    }

    static final class Interrupted {
        public static void main(String[] way) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            build(new Raw());
            Child.pressCtrlC();
        }
    }

    static final class Busy {
        public static void main(String[] exit) {
            Raw raw = new Raw();
            DriverThreads senders = Driver.is(Driver.SCRIPTED) ? DriverThreads.persistent(2) : null;
            if (senders != null) DriverThreads.joinAtExit();
            AtomicInteger heard = new AtomicInteger();
            CLEventCallback callback = CLEventCallback.create((event, status, data) -> heard.incrementAndGet());
            while (heard.get() < 2000) {
                for (int count = 0; count < 200; count++) {
                    long event = raw.upload();
                    check(clSetEventCallback(event, CL_COMPLETE, callback, 0) | clReleaseEvent(event));
                }
                check(clFlush(raw.queue));
                if (senders != null) senders.complete();
            }
            Exit.valueOf(exit[0]).take();
        }
    }

    static final class LoadsExplicitly {
        public static void main(String[] way) {
            Configuration.OPENCL_EXPLICIT_INIT.set(true);
            if (way[0].equals("late")) {
                assertNotNull(CL.class.getName());
                Configuration.OPENCL_EXPLICIT_INIT.set(false);
                assertRefused(Clarion::install);
                Configuration.OPENCL_EXPLICIT_INIT.set(true);
                CL.create();
                Clarion.install();
                CL.destroy();
                assertFalse(Clarion.isInstalled(Api.OPENCL));
                CL.create();
                Clarion.install();
                assertTrue(Clarion.isInstalled(Api.OPENCL));
                CL.destroy();
            }
            for (int round = 0; round < 2; round++) {
                try (Mailbox mailbox = new Mailbox()) {
                    assertRefused(() -> mailbox.onEvent(8, (event, status) -> fail()));
                    assertRefused(() -> Handles.isOutOfOrder(8));
                    CL.create();
                    try (Raw raw = new Raw()) {
                        long event = raw.upload();
                        mailbox.onEvent(event, (ended, status) -> assertEquals(CL_COMPLETE, status(ended)));
                        check(clReleaseEvent(event));
                    }
                    Await.drained(1, mailbox);
                }
                CL.destroy();
            }
        }

        private static void assertRefused(Runnable call) {
            String message = assertThrows(IllegalStateException.class, call::run).getMessage();
            assertTrue(message.contains("not loaded"), message);
        }
    }
}
