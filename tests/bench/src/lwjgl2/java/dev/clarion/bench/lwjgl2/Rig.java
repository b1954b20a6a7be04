package dev.clarion.bench.lwjgl2;

import dev.clarion.Api;
import dev.clarion.Clarion;
import java.util.Collections;
import java.util.function.Supplier;
import org.lwjgl.BufferUtils;
import org.lwjgl.LWJGLException;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLContextCallback;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLPlatform;
import org.lwjgl.opencl.Util;

/** A context and a queue on the first device there is. */
final class Rig {
    /** The agent lets a game run on stock when it cannot install, which here would pass for a result. */
    static final boolean EXPECTS_CLARION = Boolean.getBoolean("bench.clarion");

    /** Over how many queues {@link #event} spreads its commands. With 0 it makes user events. */
    static final int QUEUES = Integer.getInteger("bench.queues", 1);
    private static final long PROPERTIES =
            Boolean.getBoolean("bench.outOfOrder") ? CL10.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;

    final CLDevice device;
    final CLContext context;
    final CLCommandQueue queue;
    final PointerBuffer eventId = BufferUtils.createPointerBuffer(1);
    final CLCommandQueue[] queues = new CLCommandQueue[Math.max(1, QUEUES)];

    Rig() {
        this(null);
    }

    /** The handler comes from a supplier, because stock cannot make one before {@code CL.create()}. */
    Rig(Supplier<CLContextCallback> onError) {
        try {
            CL.create();
            CLPlatform platform = CLPlatform.getPlatforms().get(0);
            device = platform.getDevices(CL10.CL_DEVICE_TYPE_ALL).get(0);
            CLContextCallback handler = onError == null ? null : onError.get();
            context = CLContext.create(platform, Collections.singletonList(device), handler, null);
        } catch (LWJGLException e) {
            throw new IllegalStateException(e);
        }
        for (int i = 0; i < queues.length; i++) {
            queues[i] = CL10.clCreateCommandQueue(context, device, PROPERTIES, null);
        }
        queue = queues[0];
        if (EXPECTS_CLARION && !Clarion.isInstalled(Api.OPENCL)) {
            throw new IllegalStateException("Clarion is not installed");
        }
    }

    /** The event of the command that was just enqueued with {@link #eventId}. */
    CLEvent newestEvent() {
        return queue.getCLEvent(eventId.get(0));
    }

    CLEvent event(int index) {
        if (QUEUES == 0) {
            return CL11.clCreateUserEvent(context, null);
        }
        Util.checkCLError(CL10.clEnqueueMarker(queues[index % QUEUES], eventId));
        return queues[index % QUEUES].getCLEvent(eventId.get(0));
    }

    CLEvent marker() {
        Util.checkCLError(CL10.clEnqueueMarker(queue, eventId));
        return newestEvent();
    }
}
