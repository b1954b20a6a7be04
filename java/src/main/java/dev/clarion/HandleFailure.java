package dev.clarion;

import java.util.Collections;
import java.util.Map;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Native;

/** On LWJGL 3: work or a build that failed, or a call that the driver refused. The message includes any build logs. */
public final class HandleFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The negative OpenCL code. */
    private final int code;
    private final transient Map<Long, String> logs;

    HandleFailure(String what, int code, Map<Long, String> logs) {
        super(Errors.describe(what, code, logs.values()));
        this.code = code;
        this.logs = Collections.unmodifiableMap(logs);
    }

    static void check(int code) {
        if (code != 0) {
            throw new HandleFailure("The driver refused the callback", code, Collections.emptyMap());
        }
    }

    /** {@return the negative OpenCL error code, or the status that a user event was failed with} */
    public int code() {
        return code;
    }

    /** {@return the code's name, such as {@code CL_OUT_OF_RESOURCES}, or {@code UNKNOWN_ERROR} if it has none} */
    public String errorName() {
        return Native.errorName(code);
    }

    /** {@return for a build, the log of each device by its handle} */
    public Map<Long, String> logs() {
        return logs;
    }
}
