package dev.clarion.bench.lwjgl2;

import dev.clarion.bench.trial.Workload;
import java.nio.ByteBuffer;
import java.util.concurrent.Phaser;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLMem;

/** Many threads, each with a queue of its own, make small writes and finish. Every other write has an event. */
public final class Crowd extends Workload {
    private static final int THREADS = 64;
    private static final int WRITES_PER_FINISH = 8;

    private final Phaser turns = new Phaser(THREADS + 1);

    public Crowd() {
        Rig rig = new Rig();
        for (int i = 0; i < THREADS; i++) {
            CLCommandQueue queue = CL10.clCreateCommandQueue(rig.context, rig.device, 0, null);
            CLMem device = CL10.clCreateBuffer(rig.context, CL10.CL_MEM_READ_WRITE, 256, null);
            Thread thread = new Thread(() -> serve(queue, device));
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    protected void run() {
        turns.arriveAndAwaitAdvance();
        turns.arriveAndAwaitAdvance();
    }

    @Override
    protected boolean hasHandlers() {
        return false;
    }

    private void serve(CLCommandQueue queue, CLMem device) {
        ByteBuffer host = BufferUtils.createByteBuffer(256);
        PointerBuffer event = BufferUtils.createPointerBuffer(1);
        while (true) {
            turns.arriveAndAwaitAdvance();
            for (int i = 1; i <= BATCH / THREADS; i++) {
                PointerBuffer wanted = i % 2 == 0 ? event : null;
                check(CL10.clEnqueueWriteBuffer(queue, device, CL10.CL_FALSE, 0, host, null, wanted));
                if (i % 2 == 0) {
                    check(CL10.clReleaseEvent(queue.getCLEvent(event.get(0))));
                }
                if (i % WRITES_PER_FINISH == 0) {
                    check(CL10.clFinish(queue));
                }
            }
            turns.arriveAndAwaitAdvance();
        }
    }
}
