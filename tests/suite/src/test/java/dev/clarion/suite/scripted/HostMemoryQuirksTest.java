package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.driver.Call;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Rig;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;

/** Host memory where the driver does not say when it is done with it. */
class HostMemoryQuirksTest extends ScriptedTest {
    @ParameterizedTest(name = "with context destructors: {0}")
    @ValueSource(ints = {0, 1})
    void withoutADestructorCallbackItLivesUntilTheContextEnds(int openCL3) {
        Setting.OPENCL_3.set(openCL3);
        Rig mine = newRig(null);
        Setting.REFUSAL.set(CL_OUT_OF_HOST_MEMORY);
        makeAndRelease(mine);
        assertEquals(1, census.survivors());
        mine.close();
        census.assertCollected();
    }

    @Test
    void itLivesUntilALateDestructorCallback() {
        Setting.DEFER_DESTRUCTORS.on();
        makeAndRelease(rig);
        assertEquals(1, census.survivors());
        runDeferred();
        census.assertCollected();
    }

    @Test
    void aReusedBufferIsNotAskedAfterEachTime() {
        rig.finishedUpload();
        Setting.COUNTS_CALLS.on();
        Setting.COMPLETE_AT_ONCE.on();
        long before = Call.STATUS_QUERY.count();
        for (int i = 0; i < 10_000; i++) check(clReleaseEvent(rig.upload(null)));
        assertTrue(Call.STATUS_QUERY.count() - before < 1000);
    }

    private void makeAndRelease(Rig on) {
        ByteBuffer host = census.watch(BufferUtils.createByteBuffer(8));
        check(clReleaseMemObject(clCreateBuffer(on.context, CL_MEM_USE_HOST_PTR, host, null)));
    }
}
