package dev.clarion.suite.rig;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Locale;

/** The OpenCL driver under this run, which the property {@code suite.driver} names. */
public enum Driver {
    POCL, POCL7, INTEL, OCLGRIND, RUSTICL, CLOVER, NVIDIA, SCRIPTED;

    public static boolean is(Driver... any) {
        return Arrays.asList(any).contains(valueOf(System.getProperty("suite.driver").toUpperCase(Locale.ROOT)));
    }

    public static void skipOn(Driver driver, String why) {
        assumeFalse(is(driver), why);
    }

    public static void onlyOn(Driver driver, String why) {
        assumeTrue(is(driver), why);
    }

    public static void assumeCompiler() {
        skipOn(SCRIPTED, "the scripted driver does not read sources");
    }

    public static void assumeDeviceTimes() {
        assumeFalse(is(SCRIPTED, RUSTICL, CLOVER), "this driver keeps no times");
    }

    public static void assumeNativeKernels() {
        assumeFalse(is(NVIDIA, RUSTICL, CLOVER), "this driver has no native kernels");
    }

    public static void assumeQueriesInHandlers() {
        skipOn(RUSTICL, "Rusticl calls back under the lock that a query of the event takes");
    }

    public static void assumeFailureSpreads() {
        skipOn(CLOVER, "Clover does not pass a failure on to all commands behind it");
    }

    public static void assumeThreads() {
        skipOn(OCLGRIND, "Oclgrind has no threads of its own and is not safe to call from several");
        skipOn(CLOVER, "Clover has no threads of its own");
    }
}
