package dev.clarion.suite.rig;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Kind;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLMem;

/** Every way to get a callback that runs once, for promises that hold for all of them. */
public enum OneShot {
    COMMAND(Kind.EVENT), USER_EVENT(Kind.EVENT), FINISHED_COMMAND(Kind.EVENT),
    BUILD(Kind.PROGRAM), COMPILE(Kind.PROGRAM), LINK(Kind.PROGRAM),
    DESTRUCTOR(Kind.BUFFER_DESTRUCTOR), NATIVE_KERNEL(Kind.NATIVE_KERNEL);

    public final Kind kind;

    OneShot(Kind kind) {
        this.kind = kind;
    }

    /** Registers a watched stock handler around the body, and does what makes the driver call it. */
    public void provoke(Rig rig, Census census, Runnable body) {
        CLEvent gate = rig.userEvent();
        switch (this) {
            case COMMAND:
                listen(rig.upload(gate), census.watch(onEvent(body)));
                break;
            case USER_EVENT:
                listen(gate, census.watch(onEvent(body)));
                break;
            case FINISHED_COMMAND:
                listen(rig.finishedUpload(), census.watch(onEvent(body)));
                break;
            case BUILD:
                check(clBuildProgram(rig.program(GOOD_SOURCE), rig.device, "", census.watch(onBuild(p -> body.run()))));
                break;
            case COMPILE:
                check(rig.compile(rig.program(GOOD_SOURCE), census.watch(onCompile(program -> body.run()))));
                break;
            case LINK:
                rig.link(GOOD_SOURCE, census.watch(onLink(program -> body.run()))).checkValid();
                break;
            case DESTRUCTOR:
                CLMem buffer = rig.buffer(64);
                check(clSetMemObjectDestructorCallback(buffer, census.watch(onDestroy(address -> body.run()))));
                check(clReleaseMemObject(buffer));
                break;
            default:
                Driver.assumeNativeKernels();
                check(clEnqueueNativeKernel(
                        rig.queue, census.watch(nativeKernel(buffers -> body.run())), null, null, null, null));
        }
        rig.open(gate);
    }
}
