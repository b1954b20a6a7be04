package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.Stock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.MemoryUtil;
import org.lwjgl.opencl.APPLEContextLoggingUtil;
import org.lwjgl.opencl.APPLESetMemObjectDestructor;
import org.lwjgl.opencl.CLMem;

/** Apple's extensions. */
class AppleTest extends ScriptedTest {
    @ParameterizedTest
    @ValueSource(strings = {"SystemLog", "Stdout", "Stderr"})
    void aLoggerIsFoundUnderItsTrueName(String target) {
        Object expected = Stock.call("opencl.CL", "ngetFunctionAddress",
                MemoryUtil.getAddress(MemoryUtil.encodeASCII("clLogMessagesTo" + target + "APPLE")));
        assertNotEquals(0L, expected);
        assertEquals(expected, Stock.call("opencl.CallbackUtil", "getLogMessageTo" + target + "APPLE"));
    }

    @Test
    void aLoggerServesAsAContextsCallback() {
        assertMentions(Child.withAgent(Logs.class).succeeds(), "clLogMessagesToStdoutAPPLE: trouble");
    }

    @Test
    void applesDestructorRunsOnceAndIsFreed() {
        Setting.EXTRA_FIRINGS.set(1);
        Heard<Long> destroyed = new Heard<>();
        CLMem buffer = rig.buffer(64);
        long address = buffer.getPointer();
        check(APPLESetMemObjectDestructor.clSetMemObjectDestructorAPPLE(
                buffer, census.watch(onDestroy(destroyed::add))));
        check(clReleaseMemObject(buffer));
        census.assertCollected();
        assertEquals(address, destroyed.awaitOne());
    }

    static final class Logs {
        public static void main(String[] arguments) {
            Rig.platform();
            try (Rig logged = new Rig(APPLEContextLoggingUtil.STD_OUT_CALLBACK)) {
                DriverThreads.inline().reportError(logged.context.getPointer(), "trouble\0".getBytes(UTF_8), 1);
            }
        }
    }
}
