package dev.clarion.driver;

import static dev.clarion.driver.Setting.*;

/** A real driver whose name and habits the scripted one takes on. In the order of {@code script.rs}. */
public enum Pose {
    /** A well-behaved driver that nobody has heard of. */
    UNKNOWN,
    POCL_3(FAILED_EVENTS_ARE_SILENT, LATE_FAILURES_PASS_ZERO),
    POCL_7(FAILED_EVENTS_PASS_ZERO),
    NVIDIA(FAILED_EVENTS_PASS_ZERO),
    /** It also says OpenCL 2.1, retains a user event until that is set, and finishes a queue that is released. */
    AMD(LATE_FAILURES_PASS_ZERO),
    /**
     * It also holds no reference to a command's event while it calls back, fails a user event that is released unset,
     * and reports a refused query of times to the context's handler.
     */
    OPENCL_ON_12,
    /** It also refuses a device type with bits above 32, gives times of 0, and finishes no queue that is flushed. */
    RUSTICL(FAILED_EVENTS_ARE_SILENT, LATE_FAILURES_PASS_ZERO),
    INTEL(QUERIES_OF_FAILURES_SAY_ZERO);

    private final Setting[] habits;

    Pose(Setting... habits) {
        this.habits = habits;
    }

    /** Holds for the contexts that are made from now on. */
    public void take() {
        for (Pose pose : values()) {
            for (Setting habit : pose.habits) habit.off();
        }
        for (Setting habit : habits) habit.on();
        POSE.set(ordinal());
    }
}
