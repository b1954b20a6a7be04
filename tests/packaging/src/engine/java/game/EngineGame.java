package game;

import com.jme3.opencl.Buffer;
import com.jme3.opencl.CommandQueue;
import com.jme3.opencl.Context;
import com.jme3.opencl.Kernel;
import com.jme3.opencl.Program;
import com.jme3.opencl.lwjgl.LwjglContext;
import com.jme3.opencl.lwjgl.LwjglDevice;
import com.jme3.opencl.lwjgl.LwjglPlatform;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLPlatform;

/** Leaves its buffers, events, kernels and queues to jMonkeyEngine's finalizers, and releases each level's context. */
public final class EngineGame {
    private static final String SOURCE = "kernel void twice(global int *value) { value[0] *= 2; }";
    private static final int LEVELS = 4;
    private static final int CHUNKS = 300;
    /** The engine logs each release that is refused. */
    private static final Logger ENGINE_LOG = Logger.getLogger("com.jme3");

    private EngineGame() {
    }

    public static void main(String[] arguments) throws LWJGLException {
        ENGINE_LOG.setLevel(Level.OFF);
        CL.create();
        LwjglPlatform platform = new LwjglPlatform(CLPlatform.getPlatforms().get(0));
        LwjglDevice device = platform.getDevices().get(0);
        int right = 0;
        for (int level = 0; level < LEVELS; level++) {
            CLContext raw =
                    CLContext.create(platform.getPlatform(), Collections.singletonList(device.getDevice()), null);
            Context context = new LwjglContext(raw, new ArrayList<>(Collections.singletonList(device)));
            right += play(context);
            // In every other level the finalizers race with the release; in the rest they come after it.
            if (level % 2 == 0) {
                System.gc();
            }
            context.release();
            System.gc();
            System.runFinalization();
        }
        System.out.println(right + " of " + LEVELS * CHUNKS + " chunks are right");
    }

    private static int play(Context context) {
        CommandQueue queue = context.createQueue();
        Program program = context.createProgramFromSourceCode(SOURCE);
        program.build();
        List<ByteBuffer> results = new ArrayList<>();
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            Buffer buffer = context.createBuffer(Integer.BYTES);
            Kernel kernel = program.createKernel("twice");
            buffer.writeAsync(queue, BufferUtils.createByteBuffer(Integer.BYTES).putInt(0, chunk));
            kernel.Run1(queue, new Kernel.WorkSize(1), buffer);
            results.add(BufferUtils.createByteBuffer(Integer.BYTES));
            buffer.readAsync(queue, results.get(chunk));
            if (chunk % 100 == 50) {
                System.gc();
            }
        }
        queue.finish();
        int right = 0;
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            right += results.get(chunk).getInt(0) == 2 * chunk ? 1 : 0;
        }
        return right;
    }
}
