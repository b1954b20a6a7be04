package dev.clarion.bench.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** What a scenario runs on, and the environment that selects it. */
public enum Driver {
    SCRIPTED(null),
    /** Mesa under Xvfb, with the scripted driver's threads at hand. */
    MESA(null),
    POCL(Paths.get("/etc/OpenCL/vendors/pocl.icd")),
    POCL7(installed("pocl7/etc/OpenCL/vendors/pocl.icd")),
    INTEL(installed("intel/etc/OpenCL/vendors/intel-ocl-cpu.icd")),
    /** Runs only when it is asked for. */
    NVIDIA(null);

    private final Path icd;

    Driver(Path icd) {
        this.icd = icd;
    }

    private static Path installed(String file) {
        String usual = System.getProperty("user.home") + "/.cache/opencl-drivers";
        return Paths.get(System.getenv().getOrDefault("OPENCL_DRIVERS", usual), file);
    }

    public boolean runsByDefault() {
        return icd == null ? this != NVIDIA : Files.exists(icd);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    void select(Map<String, String> environment, Path folder, Cell cell) throws IOException {
        if (this == SCRIPTED || this == MESA) {
            // JOCL asks for the versioned name, and must get the same copy as the controls.
            Path versioned = folder.resolve("scripted/libOpenCL.so.1");
            Files.deleteIfExists(versioned);
            Files.createSymbolicLink(versioned, Paths.get("libOpenCL.so"));
            environment.put("LD_LIBRARY_PATH", versioned.getParent().toString());
        } else {
            Path vendors = Files.createDirectories(folder.resolve("vendors").resolve(label()));
            Files.write(vendors.resolve("only.icd"),
                    icd == null ? Collections.singleton("libnvidia-opencl.so.1") : Files.readAllLines(icd));
            environment.put("OCL_ICD_VENDORS", vendors.toString());
        }
        if (this == MESA) {
            environment.put("DISPLAY", Xvfb.display());
        }
        if (this == INTEL) {
            // Intel's runtime takes the JVM's signal handlers, which stock survives only with libjsig.
            String jsig = cell.jdk.version == 8 ? "jre/lib/amd64/libjsig.so" : "lib/libjsig.so";
            String preload = cell.contender.hasAgent() ? "" : cell.jdk.home.resolve(jsig) + ":";
            environment.put("LD_PRELOAD", preload + installed("intel/lib/libstdc++.so.6"));
        }
    }
}
