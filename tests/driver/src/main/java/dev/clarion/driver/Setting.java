package dev.clarion.driver;

/** The script. With every setting at 0 the driver behaves well. In the order of {@code script.rs}. */
public enum Setting {
    /** The platform says OpenCL 3.0 and has context destructor callbacks. Otherwise it says 1.2 and refuses them. */
    OPENCL_3,
    /** The error with which calls that take a callback are refused, but for context creation. */
    REFUSAL,
    /** A refused event, destructor or build callback is fired before the error is returned. */
    FIRE_WHEN_REFUSING,
    /** For events, builds, buffer destructors and native kernels: 1 fires each twice, and -1 never. */
    EXTRA_FIRINGS,
    /** A command runs inside the call that enqueues it, so that a callback set afterwards fires inline. */
    COMPLETE_AT_ONCE,
    /** Callbacks of a failed event are passed 0, as on PoCL 7 and NVIDIA. */
    FAILED_EVENTS_PASS_ZERO,
    /** Callbacks of a failed event never fire, as on PoCL 3.1. */
    FAILED_EVENTS_ARE_SILENT,
    /** A callback that is set on an event that has failed already is passed 0, as on PoCL and AMD. */
    LATE_FAILURES_PASS_ZERO,
    /** A query of a failed command's event says CL_COMPLETE, as on Intel. */
    QUERIES_OF_FAILURES_SAY_ZERO,
    /** A callback set on a finished event waits for {@link DriverThreads#runDeferred}. */
    DEFER_LATE_EVENT_CALLBACKS,
    /** Destructor callbacks of buffers and contexts wait for {@link DriverThreads#runDeferred}. */
    DEFER_DESTRUCTORS,
    /** A build, compile or link with a callback stays in progress until {@link DriverThreads#runDeferred}. */
    DEFER_BUILDS,
    /** Builds end with CL_BUILD_ERROR and the log "scripted failure". */
    BUILDS_FAIL,
    /** What a build, compile or link returns, after firing. A link that returns an error yields no program. */
    BUILD_RESULT,
    /** With {@link #BUILDS_FAIL}, a link's callback is passed NULL, as on NVIDIA. */
    FAILED_LINK_PASSES_NULL,
    /** The error with which context creation fails, after reporting "no context" to the error callback. */
    CONTEXT_RESULT,
    /** A reported error has its own bytes, terminator included, as {@code private_info}. */
    ERRORS_HAVE_DETAILS,
    /** A build, compile or link keeps its caller for as long as this is on. */
    BUILDS_BLOCK,
    /** How long a build, compile or link keeps its caller. */
    BUILD_MILLIS,
    /** One more than the ordinal of the {@link Signals} that takes SIGSEGV in each build. */
    BUILDS_TAKE_FAULTS,
    /** The ordinal of the {@link Pose} whose name the platform takes. */
    POSE,
    /** Each {@link Call} is counted. */
    COUNTS_CALLS;

    public void set(int value) {
        Natives.set(ordinal(), value);
    }

    public void on() {
        set(1);
    }

    public void off() {
        set(0);
    }

    public static void resetAll() {
        for (Setting setting : values()) {
            setting.off();
        }
    }
}
