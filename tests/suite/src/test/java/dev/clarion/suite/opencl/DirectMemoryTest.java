package dev.clarion.suite.opencl;

import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.Rig;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** A game that has enough direct memory on stock has enough under Clarion. */
class DirectMemoryTest {
    private static final int CHUNK = 4 << 20;

    @Test
    void streamingThroughFreshBuffersNeedsLittle() {
        Driver.skipOn(Driver.SCRIPTED, "the scripted driver runs no command by itself");
        Child.withAgent(Streaming.class).option("-XX:MaxDirectMemorySize=24m").succeeds();
    }

    @Test
    void aShortageIsRelievedWhenTheDeviceCatchesUp() {
        Driver.assumeThreads();
        Child.withAgent(FarAhead.class).option("-XX:MaxDirectMemorySize=14m").succeeds();
    }

    @Test
    void buffersThatWerePromotedWhileHeldAreFreedWithoutExplicitCollections() {
        Driver.assumeThreads();
        Child.withAgent(Promoted.class).option("-XX:MaxDirectMemorySize=32m").option("-XX:+DisableExplicitGC")
                .option("-XX:MaxTenuringThreshold=1").option("-Xmn4m").succeeds();
    }

    private static void write(Rig rig, CLMem device, ByteBuffer host, CLEvent gate) {
        check(clEnqueueWriteBuffer(rig.queue, device, CL_FALSE, 0, host, list(gate), null));
    }

    /** Never waits, flushes or drains. A small view that is used often keeps its whole chunk alive. */
    static final class Streaming {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            CLMem device = rig.buffer(CHUNK);
            for (int i = 0; i < 30; i++) write(rig, device, BufferUtils.createByteBuffer(CHUNK), null);
            for (int i = 0; i < 15 && !Driver.is(Driver.OCLGRIND, Driver.CLOVER); i++) {
                ByteBuffer view = ((ByteBuffer) BufferUtils.createByteBuffer(CHUNK).limit(64)).slice();
                for (int use = 0; use < 12; use++) write(rig, device, view, null);
            }
            check(clFinish(rig.queue));
        }
    }

    /** On stock, young collections free each of its buffers. */
    static final class Promoted {
        private static volatile Object garbage;

        public static void main(String[] arguments) {
            Rig rig = new Rig();
            CLMem device = rig.buffer(CHUNK);
            for (int i = 0; i < 30; i++) {
                CLEvent gate = rig.userEvent();
                write(rig, device, BufferUtils.createByteBuffer(CHUNK), gate);
                for (int litter = 0; litter < 1500; litter++) garbage = new byte[8 << 10];
                rig.open(gate);
            }
        }
    }

    /** The gate opens only once the game's thread is waiting for memory. */
    static final class FarAhead {
        public static void main(String[] arguments) throws Exception {
            Rig rig = new Rig();
            CLMem device = rig.buffer(CHUNK);
            CLEvent gate = rig.userEvent();
            for (int i = 0; i < 3; i++) write(rig, device, BufferUtils.createByteBuffer(CHUNK), gate);
            Thread game = Thread.currentThread();
            CompletableFuture<Void> opener = CompletableFuture.runAsync(() -> {
                Await.until("the shortage", () -> game.getState() == Thread.State.TIMED_WAITING);
                rig.open(gate);
            });
            assertEquals(CHUNK, BufferUtils.createByteBuffer(CHUNK).capacity());
            Await.result(opener);
        }
    }
}
