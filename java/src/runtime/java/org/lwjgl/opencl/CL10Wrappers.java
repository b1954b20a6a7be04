package org.lwjgl.opencl;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.BufferChecks;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Classes;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Wire;

/** See {@link CLWrappers}. */
final class CL10Wrappers {
    static {
        Classes.initialize(ClarionCounts.class);
    }

    private CL10Wrappers() {
    }

    static CLContext clCreateContext(
            PointerBuffer properties, PointerBuffer devices, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContext(properties, devices, handler, error));
    }

    static CLContext clCreateContext(
            PointerBuffer properties, CLDevice device, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContext(properties, device, handler, error));
    }

    static CLContext clCreateContextFromType(
            PointerBuffer properties, long type, CLContextCallback handler, IntBuffer error) {
        return ClarionCall.createContext(properties, handler,
                () -> CL10.clCreateContextFromType(properties, type, handler, error));
    }

    static int clRetainContext(CLContext context) {
        return ClarionCounts.CONTEXT.retain(context);
    }

    static int clReleaseContext(CLContext context) {
        return ClarionCounts.CONTEXT.release(context);
    }

    static int clRetainCommandQueue(CLCommandQueue queue) {
        return ClarionCounts.QUEUE.retain(queue);
    }

    static int clReleaseCommandQueue(CLCommandQueue queue) {
        return ClarionCounts.QUEUE.release(queue);
    }

    static int clRetainMemObject(CLMem buffer) {
        return ClarionCounts.BUFFER.retain(buffer);
    }

    static int clReleaseMemObject(CLMem buffer) {
        return ClarionCounts.BUFFER.release(buffer);
    }

    static int clRetainSampler(CLSampler sampler) {
        return ClarionCounts.SAMPLER.retain(sampler);
    }

    static int clReleaseSampler(CLSampler sampler) {
        return ClarionCounts.SAMPLER.release(sampler);
    }

    static int clRetainProgram(CLProgram program) {
        return ClarionAnswers.isGone(program) ? CL10.CL_INVALID_PROGRAM : ClarionCounts.PROGRAM.retain(program);
    }

    static int clReleaseProgram(CLProgram program) {
        return ClarionCounts.PROGRAM.release(program);
    }

    static int clRetainKernel(CLKernel kernel) {
        return ClarionCounts.KERNEL.retain(kernel);
    }

    static int clReleaseKernel(CLKernel kernel) {
        return ClarionCounts.KERNEL.release(kernel);
    }

    static int clRetainEvent(CLEvent event) {
        return ClarionAnswers.isGone(event) ? CL10.CL_INVALID_EVENT : ClarionCounts.EVENT.retain(event);
    }

    static int clReleaseEvent(CLEvent event) {
        return ClarionCounts.EVENT.release(event);
    }

    static int clBuildProgram(
            CLProgram program, PointerBuffer devices, ByteBuffer options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, devices, options, handler));
    }

    static int clBuildProgram(
            CLProgram program, PointerBuffer devices, CharSequence options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, devices, options, handler));
    }

    static int clBuildProgram(
            CLProgram program, CLDevice device, CharSequence options, CLBuildProgramCallback handler) {
        return ClarionCall.build(program, handler, () -> CL10.clBuildProgram(program, device, options, handler));
    }

    static int clEnqueueNativeKernel(
            CLCommandQueue queue, CLNativeKernel kernel, CLMem[] buffers, long[] sizes, PointerBuffer waitList,
                    PointerBuffer event) {
        kernel.checkValid();
        long queueAddress = queue.getPointer();
        long[] pairs = buffers == null ? null : pair(buffers, sizes);
        if (event != null) {
            BufferChecks.checkBuffer(event, 1);
        }
        int error = Native.enqueueKernel(ClarionCall.token(kernel, null, queue.getParent()), queueAddress,
                pairs, buffers == null ? 0 : buffers.length, waitList == null ? 0 : waitList.remaining(),
                MemoryUtil.getAddressSafe(waitList), MemoryUtil.getAddressSafe(event));
        if (error == CL10.CL_SUCCESS) {
            queue.registerCLEvent(event);
        }
        return error;
    }

    static CLMem clCreate$after(CLMem made, CLContext context, long flags, Buffer host, IntBuffer error) {
        return ClarionHostMemory.afterCreation(made, flags, host);
    }

    static void clEnqueue$before(CLCommandQueue queue, CLMem memory, int blocking,
            Buffer host, PointerBuffer waitList, PointerBuffer event) {
        ClarionHostMemory.beforeTransfer(queue, blocking, host, event);
    }

    static int clEnqueue$after(int error, CLCommandQueue queue, CLMem memory, int blocking,
            Buffer host, PointerBuffer waitList, PointerBuffer event) {
        return ClarionHostMemory.afterTransfer(error, queue, blocking, host, event);
    }

    // A handler that runs after its context has ended may be given an event or a program that is gone.

    static int clGetEventInfo(CLEvent event, int name, ByteBuffer value, PointerBuffer size) {
        return event.isValid() ? CL10.clGetEventInfo(event, name, value, size)
                : ClarionAnswers.ask(event, Wire.ASK_EVENT, 0, name, value, size);
    }

    static int clGetEventProfilingInfo(CLEvent event, int name, ByteBuffer value, PointerBuffer size) {
        return event.isValid() ? CL10.clGetEventProfilingInfo(event, name, value, size)
                : ClarionAnswers.ask(event, Wire.ASK_PROFILING, 0, name, value, size);
    }

    static int clWaitForEvents(CLEvent event) {
        if (!ClarionAnswers.isGone(event)) {
            return CL10.clWaitForEvents(event);
        }
        return Native.eventStatus(event.getPointerUnsafe(), ClarionEvents.contextSerial(event)) == CL10.CL_COMPLETE
                ? CL10.CL_SUCCESS : CL11.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }

    static int clGetProgramInfo(CLProgram program, int name, ByteBuffer value, PointerBuffer size) {
        return program.isValid() ? CL10.clGetProgramInfo(program, name, value, size)
                : ClarionAnswers.ask(program, Wire.ASK_PROGRAM, 0, name, value, size);
    }

    static int clGetProgramBuildInfo(
            CLProgram program, CLDevice device, int name, ByteBuffer value, PointerBuffer size) {
        return program.isValid() ? CL10.clGetProgramBuildInfo(program, device, name, value, size)
                : ClarionAnswers.ask(program, Wire.ASK_BUILD, device.getPointer(), name, value, size);
    }

    static int clGetProgramInfo(CLProgram program, PointerBuffer sizes, ByteBuffer binaries, PointerBuffer size) {
        return ClarionAnswers.isGone(program)
                ? CL10.CL_INVALID_PROGRAM : CL10.clGetProgramInfo(program, sizes, binaries, size);
    }

    static int clGetProgramInfo(CLProgram program, ByteBuffer[] binaries, PointerBuffer size) {
        return ClarionAnswers.isGone(program)
                ? CL10.CL_INVALID_PROGRAM : CL10.clGetProgramInfo(program, binaries, size);
    }

    static int clCreateKernelsInProgram(CLProgram program, PointerBuffer kernels, IntBuffer count) {
        return ClarionAnswers.isGone(program)
                ? CL10.CL_INVALID_PROGRAM : CL10.clCreateKernelsInProgram(program, kernels, count);
    }

    static CLKernel clCreateKernel(CLProgram program, ByteBuffer name, IntBuffer error) {
        return ClarionAnswers.isGone(program) ? noKernel(program, error) : CL10.clCreateKernel(program, name, error);
    }

    static CLKernel clCreateKernel(CLProgram program, CharSequence name, IntBuffer error) {
        return ClarionAnswers.isGone(program) ? noKernel(program, error) : CL10.clCreateKernel(program, name, error);
    }

    private static CLKernel noKernel(CLProgram program, IntBuffer error) {
        if (error != null) {
            error.put(error.position(), CL10.CL_INVALID_PROGRAM);
        }
        return new CLKernel(0, program);
    }

    private static long[] pair(CLMem[] buffers, long[] sizes) {
        BufferChecks.checkArray(buffers, 1);
        BufferChecks.checkArray(sizes, buffers.length);
        long[] pairs = new long[2 * buffers.length];
        for (int index = 0; index < buffers.length; index++) {
            pairs[2 * index] = buffers[index].getPointer();
            pairs[2 * index + 1] = sizes[index];
        }
        return pairs;
    }
}
