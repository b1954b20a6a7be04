package dev.clarion;

import java.util.Collections;
import java.util.Map;
import org.lwjgl.opencl.CLDevice;

/** A program that did not build. The message includes the logs. */
public final class BuildFailure extends OpenCLFailure {
    private static final long serialVersionUID = 1L;

    private final transient Map<CLDevice, String> logs;

    BuildFailure(int code, Map<CLDevice, String> logs) {
        super("The build failed", code, logs.values());
        this.logs = Collections.unmodifiableMap(logs);
    }

    /** {@return the build log of each device; none if the program was released before it could be built} */
    public Map<CLDevice, String> logs() {
        return logs;
    }
}
