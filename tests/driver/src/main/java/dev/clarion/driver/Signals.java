package dev.clarion.driver;

/** Libraries that take SIGSEGV, on Unix. Each prints "NAME saw a fault". In the order of {@code process.rs}. */
public enum Signals {
    /** These three pass a fault on to the handler that they replaced. */
    FIRST_DRIVER, SECOND_DRIVER, CRASH_REPORTER,
    /** This one puts that handler back and returns, as LLVM does. */
    COMPILER;

    /** Takes the signal now, outside any OpenCL call. */
    public void take() {
        Natives.takeFaults(ordinal());
    }

    /** Takes the signal inside each build from now on. */
    public void takeInBuilds() {
        Setting.BUILDS_TAKE_FAULTS.set(ordinal() + 1);
    }

    public boolean isInFront() {
        return Natives.isInFront(ordinal());
    }

    /** Writes through a bad pointer in native code. */
    public static void crash() {
        Natives.crash();
    }
}
