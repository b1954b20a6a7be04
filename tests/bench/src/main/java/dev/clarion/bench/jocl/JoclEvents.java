package dev.clarion.bench.jocl;

import dev.clarion.bench.trial.EventLoop;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.EventCallbackFunction;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_platform_id;

public final class JoclEvents extends EventLoop {
    private final cl_event[] events = new cl_event[BATCH];
    private final EventCallbackFunction[] handlers = new EventCallbackFunction[BATCH];
    private final cl_command_queue queue;

    @SuppressWarnings("deprecation") // OpenCL 1.2 has no other way to make a queue.
    public JoclEvents() {
        cl_platform_id[] platforms = new cl_platform_id[1];
        cl_device_id[] devices = new cl_device_id[1];
        check(CL.clGetPlatformIDs(1, platforms, null));
        check(CL.clGetDeviceIDs(platforms[0], CL.CL_DEVICE_TYPE_ALL, 1, devices, null));
        cl_context context = CL.clCreateContext(null, 1, devices, null, null, null);
        queue = CL.clCreateCommandQueue(context, devices[0], 0, null);
        Arrays.setAll(handlers, i -> (event, status, data) -> heard(i, event.equals(events[i]), status));
    }

    @Override
    protected void create(int index) {
        events[index] = new cl_event();
        check(CL.clEnqueueMarkerWithWaitList(queue, 0, null, events[index]));
    }

    @Override
    protected void register(int index) {
        check(CL.clSetEventCallback(events[index], CL.CL_COMPLETE, handlers[index], null));
    }

    @Override
    protected void release(int index) {
        check(CL.clReleaseEvent(events[index]));
    }
}
