package game;

import dev.clarion.Handles;
import dev.clarion.Mailbox;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.concurrent.TimeUnit;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/** A game on LWJGL 3, which hears of an upload in its mailbox. */
public final class HandleGame {
    private HandleGame() {
    }

    public static void main(String[] arguments) throws Exception {
        try (Mailbox mailbox = new Mailbox()) {
            IntBuffer noCode = null;
            PointerBuffer out = BufferUtils.createPointerBuffer(1);
            CL10.clGetPlatformIDs(out, noCode);
            CL10.clGetDeviceIDs(out.get(0), CL10.CL_DEVICE_TYPE_ALL, out, noCode);
            long context = CL10.clCreateContext(null, out.get(0), null, 0, noCode);
            long queue = CL10.clCreateCommandQueue(context, out.get(0), 0, noCode);
            ByteBuffer payload = BufferUtils.createByteBuffer(64);
            long buffer = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, payload.capacity(), noCode);

            CL10.clEnqueueWriteBuffer(queue, buffer, false, 0, payload, null, out);
            Handles.keepAlive(out.get(0), payload);
            mailbox.onEvent(out.get(0), (event, status) ->
                    System.out.println("mail with status " + status + " on " + Thread.currentThread().getName()));
            CL10.clReleaseEvent(out.get(0));
            mailbox.awaitAndDrain(1, TimeUnit.MINUTES);
        }
    }
}
