package org.lwjgl.opencl;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.BufferChecks;
import org.lwjgl.PointerBuffer;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Slots;

/** See {@link CLWrappers}. */
final class CL12Wrappers {
    private CL12Wrappers() {
    }

    static CLMem clCreate$after(CLMem made, CLContext context, long flags, Buffer host, IntBuffer error) {
        return ClarionHostMemory.afterCreation(made, flags, host);
    }

    static int clRetainDevice(CLDevice device) {
        return ClarionCounts.DEVICE.retain(device);
    }

    static int clReleaseDevice(CLDevice device) {
        return ClarionCounts.DEVICE.release(device);
    }

    static int clCompileProgram(CLProgram program, PointerBuffer devices, ByteBuffer options,
            PointerBuffer headers, ByteBuffer names, CLCompileProgramCallback handler) {
        return ClarionCall.build(program, handler,
                () -> CL12.clCompileProgram(program, devices, options, headers, names, handler));
    }

    static int clCompileProgramMulti(CLProgram program, PointerBuffer devices, ByteBuffer options,
            PointerBuffer headers, ByteBuffer names, CLCompileProgramCallback handler) {
        return ClarionCall.build(program, handler,
                () -> CL12.clCompileProgramMulti(program, devices, options, headers, names, handler));
    }

    static int clCompileProgram(CLProgram program, PointerBuffer devices, ByteBuffer options,
            PointerBuffer headers, ByteBuffer[] names, CLCompileProgramCallback handler) {
        return ClarionCall.build(program, handler,
                () -> CL12.clCompileProgram(program, devices, options, headers, names, handler));
    }

    static int clCompileProgram(CLProgram program, PointerBuffer devices, CharSequence options,
            PointerBuffer headers, CharSequence names, CLCompileProgramCallback handler) {
        return ClarionCall.build(program, handler,
                () -> CL12.clCompileProgram(program, devices, options, headers, names, handler));
    }

    static int clCompileProgram(CLProgram program, PointerBuffer devices, CharSequence options,
            PointerBuffer headers, CharSequence[] names, CLCompileProgramCallback handler) {
        return ClarionCall.build(program, handler,
                () -> CL12.clCompileProgram(program, devices, options, headers, names, handler));
    }

    static CLProgram clLinkProgram(CLContext context, PointerBuffer devices, ByteBuffer options,
            PointerBuffer parts, CLLinkProgramCallback handler, IntBuffer error) {
        return ClarionCall.link(context, handler,
                () -> CL12.clLinkProgram(context, devices, options, parts, handler, error));
    }

    static CLProgram clLinkProgram(CLContext context, PointerBuffer devices, CharSequence options,
            PointerBuffer parts, CLLinkProgramCallback handler, IntBuffer error) {
        return ClarionCall.link(context, handler,
                () -> CL12.clLinkProgram(context, devices, options, parts, handler, error));
    }

    // LWJGL forgets to register the events of these commands.

    static int clEnqueueFillBuffer(CLCommandQueue queue,
            CLMem buffer, ByteBuffer pattern, long offset, long size,
            PointerBuffer waitList, PointerBuffer event) {
        int error = CL12.clEnqueueFillBuffer(queue, buffer, pattern, offset, size, waitList, event);
        return ClarionEvents.announce(error, queue, event);
    }

    static int clEnqueueFillImage(CLCommandQueue queue,
            CLMem image, ByteBuffer color, PointerBuffer origin, PointerBuffer region,
            PointerBuffer waitList, PointerBuffer event) {
        int error = CL12.clEnqueueFillImage(queue, image, color, origin, region, waitList, event);
        return ClarionEvents.announce(error, queue, event);
    }

    static int clEnqueueMigrateMemObjects(CLCommandQueue queue,
            PointerBuffer buffers, long flags,
            PointerBuffer waitList, PointerBuffer event) {
        int error = CL12.clEnqueueMigrateMemObjects(queue, buffers, flags, waitList, event);
        return ClarionEvents.announce(error, queue, event);
    }

    static int clEnqueueMarkerWithWaitList(CLCommandQueue queue, PointerBuffer waitList, PointerBuffer event) {
        int error = CL12.clEnqueueMarkerWithWaitList(queue, waitList, event);
        return ClarionEvents.announce(error, queue, event);
    }

    static int clEnqueueBarrierWithWaitList(CLCommandQueue queue, PointerBuffer waitList, PointerBuffer event) {
        int error = CL12.clEnqueueBarrierWithWaitList(queue, waitList, event);
        return ClarionEvents.announce(error, queue, event);
    }

    /** A context keeps one printf token for life, and a later handler takes the place of the one before. */
    static int clSetPrintfCallback(CLContext context, CLPrintfCallback handler) {
        long function = CLCapabilities.clSetPrintfCallback;
        BufferChecks.checkFunctionAddress(function);
        long address = context.getPointer();
        long trampoline = handler.getPointer();
        long earlier = Native.printfHandler(address);
        long token = earlier != 0 ? earlier : ClarionCall.token(handler, context, context);
        int error = CL12.nclSetPrintfCallback(address, trampoline, token, function);
        if (earlier == 0 && error == CL10.CL_SUCCESS) {
            Native.setPrintfHandler(address, token);
        } else if (earlier == 0) {
            CallbackUtil.deleteGlobalRef(token);
        } else if (error == CL10.CL_SUCCESS) {
            Slots.replace(token, handler);
        }
        return error;
    }
}
