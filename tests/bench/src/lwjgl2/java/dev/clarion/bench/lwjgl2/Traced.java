package dev.clarion.bench.lwjgl2;

import dev.clarion.Clarion;
import dev.clarion.bench.run.TraceFile;
import dev.clarion.bench.trial.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import org.lwjgl.opencl.CL10;

/** Small kernels with no event, under a trace. The baseline has no trace, and a queue without profiling. */
public final class Traced extends Workload {
    private final Rig plain = new Rig();
    private final CountingKernel plainKernel = new CountingKernel(plain, plain.queue);
    private final Rig traced;
    private final CountingKernel tracedKernel;
    private boolean isTracing;

    public Traced() {
        prepare();
        traced = new Rig();
        tracedKernel = new CountingKernel(traced, traced.queue);
    }

    @Override
    protected void prepare() {
        try {
            if (isTracing && isBaseline) {
                Clarion.stopTrace();
            } else if (!isTracing && !isBaseline) {
                Clarion.startTrace(Paths.get(TraceFile.NAME));
            }
            isTracing = !isBaseline;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected void run() {
        for (int i = 0; i < BATCH; i++) {
            (isBaseline ? plainKernel : tracedKernel).enqueue(null);
        }
        check(CL10.clFinish((isBaseline ? plain : traced).queue));
    }

    @Override
    protected void finish() {
        plainKernel.verify();
        tracedKernel.verify();
    }

    @Override
    protected boolean hasHandlers() {
        return false;
    }
}
