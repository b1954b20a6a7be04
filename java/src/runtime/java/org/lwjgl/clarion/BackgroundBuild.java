package org.lwjgl.clarion;

import java.util.LinkedHashMap;
import java.util.Map;

/** A build on another thread. It has a reference of its own to the program, apart from any count of the binding's. */
public final class BackgroundBuild {
    public static final int INVALID_PROGRAM = -44;

    /** Each device's log, after a build that failed. */
    public final Map<Long, String> logs = new LinkedHashMap<>();

    private final long program;
    private final String options;
    private final Throwable asker = Labels.followsObjects ? new Throwable() : null;

    /** Call on a thread that keeps the program alive meanwhile, and then call {@link #run} once. */
    public BackgroundBuild(long program, String options) {
        int error = Native.retainProgram(program);
        if (error != 0) {
            throw new IllegalArgumentException("The driver refuses the program: " + Native.errorName(error));
        }
        this.program = program;
        this.options = options == null ? "" : options;
    }

    /** Builds for all of the program's devices if that is still wanted, and returns the OpenCL error code. */
    public int run(boolean isWanted) {
        try {
            Sites.ASKER.set(asker);
            int error = isWanted ? Native.buildProgram(program, options) : INVALID_PROGRAM;
            if (isWanted && error != 0) {
                for (long device : Native.programDevices(program)) {
                    logs.put(device, Native.buildLog(program, device).trim());
                }
            }
            return error;
        } finally {
            Native.releaseProgram(program);
            Sites.ASKER.remove();
        }
    }
}
