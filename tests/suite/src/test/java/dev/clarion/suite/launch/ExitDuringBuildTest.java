package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Futures;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.lwjgl.opencl.CLProgram;

/** Other libraries' exit handlers run once a background build has ended, and are skipped only if it does not. */
@EnabledOnOs(OS.LINUX)
class ExitDuringBuildTest {
    private static final String RAN = "exit handlers ran";

    @Test
    void theExitWaitsForTheBuildAndStartsNoOther() {
        assertMentions(Child.withAgent(Game.class, 1000).endsWith(Exit.SYSTEM_EXIT.status), RAN);
    }

    @Test
    void aBuildThatNeverEndsDoesNotHoldTheExit() {
        assertFalse(Child.withAgent(Game.class, Integer.MAX_VALUE).endsWith(Exit.SYSTEM_EXIT.status).contains(RAN));
    }

    static final class Game {
        public static void main(String[] arguments) {
            DriverThreads.sayAtExit();
            Rig rig = new Rig();
            Setting.BUILD_MILLIS.set(Integer.parseInt(arguments[0]));
            CLProgram first = rig.program(GOOD_SOURCE);
            Futures.build(first, "", Runnable::run);
            for (int i = 0; i < 100; i++) Futures.build(rig.program(GOOD_SOURCE), "", Runnable::run);
            Await.until("the build to start",
                    () -> first.getBuildInfoInt(rig.device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_IN_PROGRESS);
            Exit.SYSTEM_EXIT.take();
        }
    }
}
