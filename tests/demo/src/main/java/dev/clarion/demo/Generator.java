package dev.clarion.demo;

import static org.lwjgl.opencl.Util.checkCLError;

import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;
import org.lwjgl.LWJGLException;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CLCommandQueue;
import org.lwjgl.opencl.CLContext;
import org.lwjgl.opencl.CLDevice;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLKernel;
import org.lwjgl.opencl.CLMem;
import org.lwjgl.opencl.CLPlatform;
import org.lwjgl.opencl.CLProgram;

/** Generates terrain on the first OpenCL device. */
final class Generator implements AutoCloseable {
    final CLCommandQueue queue;

    private final CLDevice device;
    private final CLContext context;
    private final CLKernel kernel;
    private final CLMem output;
    private final PointerBuffer workSize = PointerBuffer.allocateDirect(1).put(0, Terrain.HEIGHTS_PER_CHUNK);
    private final PointerBuffer event = PointerBuffer.allocateDirect(1);

    Generator() throws LWJGLException {
        CL.create();
        device = firstDevice();
        context = CLContext.create(device.getPlatform(), Collections.singletonList(device), null);
        queue = CL10.clCreateCommandQueue(context, device, 0, null);
        output = CL10.clCreateBuffer(context, CL10.CL_MEM_WRITE_ONLY, Terrain.HEIGHTS_PER_CHUNK * Integer.BYTES, null);
        CLProgram program = CL10.clCreateProgramWithSource(context, source(), null);
        checkCLError(CL10.clBuildProgram(program, device, "", null));
        kernel = CL10.clCreateKernel(program, "heights", null).setArg(0, output);
    }

    /** A platform may have none, as Mesa's has on most machines. */
    private static CLDevice firstDevice() throws LWJGLException {
        List<CLPlatform> platforms = CLPlatform.getPlatforms();
        for (CLPlatform platform : platforms == null ? Collections.<CLPlatform>emptyList() : platforms) {
            List<CLDevice> devices = platform.getDevices(CL10.CL_DEVICE_TYPE_GPU | CL10.CL_DEVICE_TYPE_CPU);
            if (devices != null && !devices.isEmpty()) {
                return devices.get(0);
            }
        }
        throw new LWJGLException("No OpenCL platform has a device; install a driver, such as PoCL");
    }

    private static String source() {
        try (Scanner text = new Scanner(Generator.class.getResourceAsStream("terrain.cl"), "UTF-8")) {
            return text.useDelimiter("\\A").next();
        }
    }

    String deviceName() {
        return device.getInfoString(CL10.CL_DEVICE_NAME);
    }

    /** Starts on a chunk, whose heights are in the buffer once the queue has got this far. */
    void start(int chunk, IntBuffer heights) {
        enqueue(chunk, heights, null);
    }

    /** The same, with an event that tells when. */
    CLEvent startWithEvent(int chunk, IntBuffer heights) {
        enqueue(chunk, heights, event);
        return queue.getCLEvent(event.get(0));
    }

    private void enqueue(int chunk, IntBuffer heights, PointerBuffer eventOut) {
        checkCLError(CL10.clEnqueueNDRangeKernel(queue, kernel.setArg(1, chunk), 1, null, workSize, null, null, null));
        checkCLError(CL10.clEnqueueReadBuffer(queue, output, CL10.CL_FALSE, 0, heights, null, eventOut));
    }

    void flush() {
        checkCLError(CL10.clFlush(queue));
    }

    @Override
    public void close() {
        checkCLError(CL10.clFinish(queue));
        checkCLError(CL10.clReleaseContext(context));
    }
}
