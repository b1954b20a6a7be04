package dev.clarion.suite.soak;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Clarion;
import dev.clarion.Kind;
import dev.clarion.Mailbox;
import dev.clarion.driver.DriverObject;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.StormyGame;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.CLEvent;

/**
 * Many callbacks from eight threads, half of them through a mailbox, with none lost or doubled and memory flat;
 * then many exits under load. The arguments say how many of each.
 */
public final class Soak {
    private static final int THREADS = 8;
    private static final int BATCH = 20_000;
    private static final int SAMPLES = 10;
    /** The compiler and the allocator's arenas settle during the first samples. */
    private static final int BASELINE_SAMPLE = 3;
    private static final long HEAP_SLACK = 2 << 20;
    private static final long RESIDENT_SLACK = 16 << 20;

    private final Rig rig = new Rig();
    private final Mailbox mailbox = new Mailbox();
    private final DriverThreads threads = DriverThreads.persistent(THREADS);
    private final AtomicIntegerArray calls = new AtomicIntegerArray(BATCH);
    private int batches;

    private Soak() {}

    public static void main(String[] arguments) throws IOException {
        new Soak().deliver(Long.parseLong(arguments[0]));
        exitUnderLoad(Integer.parseInt(arguments[1]));
    }

    private void deliver(long callbacks) throws IOException {
        long[] heap = new long[SAMPLES];
        long[] resident = new long[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            while ((long) batches * BATCH < callbacks * (sample + 1) / SAMPLES) deliverBatch();
            System.gc();
            heap[sample] = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            resident[sample] = residentBytes();
            System.out.printf("%,12d callbacks   heap %,7d KiB   resident %,9d KiB%n",
                    (long) batches * BATCH, heap[sample] >> 10, resident[sample] >> 10);
        }
        assertEquals((long) batches * BATCH, Clarion.statistics().delivered(Kind.EVENT));
        assertEquals(0, Clarion.statistics().pending(Kind.EVENT));
        assertEquals(0, DriverObject.EVENT.alive());
        assertEquals(0, DriverObject.deadUses());
        assertTrue(heap[SAMPLES - 1] - heap[BASELINE_SAMPLE] < HEAP_SLACK, "the heap grew");
        assertTrue(resident[SAMPLES - 1] - resident[BASELINE_SAMPLE] < RESIDENT_SLACK, "resident memory grew");
    }

    private void deliverBatch() {
        Markers.each(rig.queue, BATCH, (marker, index) -> {
            ObjIntConsumer<CLEvent> handler = (event, status) -> {
                if (event == marker && status == CL_COMPLETE) calls.incrementAndGet(index);
            };
            if (index % 2 == 0) {
                listen(marker, handler);
            } else {
                mailbox.onComplete(marker, handler);
            }
            // The driver works on one part of a batch while the game registers the next.
            if (index % 1000 == 999) {
                threads.complete();
                mailbox.drain();
            }
        });
        threads.await();
        Await.until("the batch", () -> mailbox.drain() == 0 && Clarion.statistics().pending(Kind.EVENT) == 0);
        churn();
        batches++;
        for (int index = 0; index < BATCH; index++) assertEquals(batches, calls.get(index), "lost or doubled");
    }

    /** Contexts, mailboxes, tickets and threads that come and go must leave nothing behind either. */
    private static void churn() {
        try (Rig passing = new Rig(onError(text -> { })); Mailbox box = new Mailbox();
                DriverThreads brief = DriverThreads.fresh(2)) {
            Markers.each(passing.queue, 100, (marker, index) -> box.track(marker));
            brief.reportError(passing.context.getPointer(), new byte[1], 10);
            box.route(passing.context);
            brief.reportError(passing.context.getPointer(), new byte[1], 10);
            brief.complete();
            brief.await();
        }
    }

    private static void exitUnderLoad(int exits) {
        for (int run = 0; run < exits; run++) {
            Exit exit = Exit.values()[run % Exit.values().length];
            Child.withAgent(StormyGame.class, exit).endsWith(exit.status);
        }
        System.out.println(exits + " exits under load, each with the right status");
    }

    private static long residentBytes() throws IOException {
        String line = Files.readAllLines(Paths.get("/proc/self/status")).stream()
                .filter(it -> it.startsWith("VmRSS")).findFirst().get();
        return Long.parseLong(line.replaceAll("\\D", "")) << 10;
    }
}
