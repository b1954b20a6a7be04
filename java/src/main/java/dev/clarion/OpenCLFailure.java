package dev.clarion;

import java.util.Collection;
import java.util.Collections;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Native;
import org.lwjgl.opencl.OpenCLException;

/** OpenCL work that failed, or a call that the driver refused, with the error's code and name. */
public class OpenCLFailure extends OpenCLException {
    private static final long serialVersionUID = 1L;

    /** The negative OpenCL code. */
    private final int code;
    /** The code's name. */
    private final String errorName;

    OpenCLFailure(String what, int code, Collection<String> logs) {
        super(Errors.describe(what, code, logs));
        this.code = code;
        errorName = Native.errorName(code);
    }

    static void check(int code) {
        if (code != 0) {
            throw new OpenCLFailure("The driver refused the callback", code, Collections.emptyList());
        }
    }

    /** {@return the negative OpenCL error code, or the status that a user event was failed with} */
    public int code() {
        return code;
    }

    /** {@return the code's name, such as {@code CL_OUT_OF_RESOURCES}, or {@code UNKNOWN_ERROR} if it has none} */
    public String errorName() {
        return errorName;
    }
}
