package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.OpenCLTest;
import dev.clarion.suite.rig.Stock;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.opencl.CLMem;

/** References and trampolines, used directly as LWJGL's own code and its forks use them. */
class CallbackUtilTest extends OpenCLTest {
    private final Heard<String> heard = new Heard<>();

    @Test
    void aReferenceKeepsItsHandlerUntilItIsDeleted() {
        long reference = create("kept");
        assertEquals(1, census.survivors());
        delete(reference);
        census.assertCollected();
    }

    @Test
    void aCallbackConsumesItsReference() throws Exception {
        fire(create("first"));
        census.assertCollected();
        assertEquals("first", heard.awaitOne());
    }

    @Test
    void aSecondDeleteDoesNotHitTheNextHandler() throws Exception {
        long deleted = create("deleted");
        delete(deleted);
        long next = create("next");
        delete(deleted);
        fire(next);
        assertEquals("next", heard.awaitOne());
    }

    @Test
    void aCallbackAfterADeleteDoesNothing() throws Exception {
        long deleted = create("deleted");
        delete(deleted);
        long next = create("next");
        fire(deleted);
        assertEquals(0, heard.size());
        delete(next);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, -1, Long.MIN_VALUE, 0x7f12_3456_789aL})
    void userDataThatWasNeverAReferenceIsIgnored(long bogus) throws Exception {
        long live = create("live");
        delete(bogus);
        fire(bogus);
        fire(live);
        assertEquals("live", heard.awaitOne());
    }

    private long create(String name) {
        Object handler = census.watch(onDestroy(at -> heard.add(name)));
        return (Long) Stock.call("opencl.CallbackUtil", "createGlobalRef", handler);
    }

    private static void delete(long reference) {
        Stock.call("opencl.CallbackUtil", "deleteGlobalRef", reference);
    }

    /** Has the driver call the destructor trampoline with that user data, and waits until it has. */
    private void fire(long userData) throws Exception {
        CLMem buffer = rig.buffer(64);
        CountDownLatch last = new CountDownLatch(1);
        check(clSetMemObjectDestructorCallback(buffer, onDestroy(at -> last.countDown())));
        Object trampoline = Stock.call("opencl.CallbackUtil", "getMemObjectDestructorCallback");
        check((Integer) Stock.call("opencl.CL11", "nclSetMemObjectDestructorCallback",
                buffer.getPointer(), trampoline, userData, Stock.function("clSetMemObjectDestructorCallback")));
        check(clReleaseMemObject(buffer));
        Await.latch(last);
    }
}
