package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.lwjgl.BufferUtils;
import org.lwjgl.MemoryUtil;
import org.lwjgl.PointerBuffer;

/**
 * A build on another thread. It holds the driver's program, not LWJGL's count, which releasing the context takes to
 * zero whoever else has a share.
 */
public final class ClarionBuild {
    private final CLProgram program;
    private final long address;
    private final ByteBuffer options;
    private final Map<CLDevice, String> logs = new LinkedHashMap<>();

    /** Call on a thread that keeps the program alive meanwhile, and then call {@link #run} once. */
    public ClarionBuild(CLProgram program, String options) {
        this.program = program;
        this.options = MemoryUtil.encodeUTF8(options);
        address = program.getPointer();
        Util.checkCLError(CL10.nclRetainProgram(address, CLCapabilities.clRetainProgram));
    }

    /** Builds for all of the program's devices if that is still wanted, and returns the OpenCL error code. */
    public int run(boolean isWanted) {
        try {
            int error = program.isValid() && isWanted ? build() : CL10.CL_INVALID_PROGRAM;
            return error == CL10.CL_SUCCESS && !program.isValid() ? CL10.CL_INVALID_PROGRAM : error;
        } finally {
            CL10.nclReleaseProgram(address, CLCapabilities.clReleaseProgram);
        }
    }

    /** Each device's log, after a build that failed. */
    public Map<CLDevice, String> logs() {
        return logs;
    }

    private int build() {
        int error = CL10.nclBuildProgram(address, 0, 0, MemoryUtil.getAddress(options), 0, 0,
                CLCapabilities.clBuildProgram);
        if (error != CL10.CL_SUCCESS) {
            ByteBuffer devices = query(0, CL10.CL_PROGRAM_DEVICES);
            while (devices.hasRemaining()) {
                long device = devices.getLong();
                String log = StandardCharsets.UTF_8.decode(query(device, CL10.CL_PROGRAM_BUILD_LOG)).toString();
                logs.put(program.getParent().getParent().getCLDevice(device), log.trim());
            }
        }
        return error;
    }

    /** Of the program's build for a device, or of the program if that is 0. Empty if the driver has no answer. */
    private ByteBuffer query(long device, int name) {
        PointerBuffer size = BufferUtils.createPointerBuffer(1);
        ask(device, name, 0, 0, MemoryUtil.getAddress(size));
        ByteBuffer value = BufferUtils.createByteBuffer((int) size.get(0));
        if (value.hasRemaining()) {
            ask(device, name, value.remaining(), MemoryUtil.getAddress(value), 0);
        }
        return value;
    }

    private void ask(long device, int name, int room, long value, long size) {
        if (device == 0) {
            CL10.nclGetProgramInfo(address, name, room, value, size, CLCapabilities.clGetProgramInfo);
        } else {
            CL10.nclGetProgramBuildInfo(address, device, name, room, value, size, CLCapabilities.clGetProgramBuildInfo);
        }
    }
}
