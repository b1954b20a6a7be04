package org.lwjgl.opencl;

import java.util.List;
import org.lwjgl.BufferChecks;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;

/**
 * Retains and releases every kind of object, from any thread. LWJGL releases an object's children with it, so a release
 * that OpenCL allows may be one too many. The driver hears only of those that Java's count covers.
 */
enum ClarionCounts {
    CONTEXT("context", CLCapabilities.clRetainContext, CLCapabilities.clReleaseContext, CL10.CL_INVALID_CONTEXT),
    QUEUE("queue", CLCapabilities.clRetainCommandQueue, CLCapabilities.clReleaseCommandQueue,
            CL10.CL_INVALID_COMMAND_QUEUE),
    BUFFER("buffer", CLCapabilities.clRetainMemObject, CLCapabilities.clReleaseMemObject, CL10.CL_INVALID_MEM_OBJECT),
    SAMPLER("sampler", CLCapabilities.clRetainSampler, CLCapabilities.clReleaseSampler, CL10.CL_INVALID_SAMPLER),
    PROGRAM("program", CLCapabilities.clRetainProgram, CLCapabilities.clReleaseProgram, CL10.CL_INVALID_PROGRAM),
    KERNEL("kernel", CLCapabilities.clRetainKernel, CLCapabilities.clReleaseKernel, CL10.CL_INVALID_KERNEL),
    EVENT("event", CLCapabilities.clRetainEvent, CLCapabilities.clReleaseEvent, CL10.CL_INVALID_EVENT),
    DEVICE("device", CLCapabilities.clRetainDevice, CLCapabilities.clReleaseDevice, CL10.CL_INVALID_DEVICE),
    EXT_DEVICE("device", CLCapabilities.clRetainDeviceEXT, CLCapabilities.clReleaseDeviceEXT, CL10.CL_INVALID_DEVICE);

    private final String noun;
    private final long retainFunction;
    private final long releaseFunction;
    private final int invalid;

    ClarionCounts(String noun, long retainFunction, long releaseFunction, int invalid) {
        this.noun = noun;
        this.retainFunction = retainFunction;
        this.releaseFunction = releaseFunction;
        this.invalid = invalid;
    }

    /** A handler may so take back an object that the game had released. */
    int retain(CLObjectChild<?> object) {
        BufferChecks.checkFunctionAddress(retainFunction);
        int error = call(retainFunction, object.getPointer());
        if (error == CL10.CL_SUCCESS && !isRootDevice(object)) {
            CLObjectRegistry<CLObjectChild<?>> registry = registryOf(object);
            synchronized (registry) {
                boolean wasValid = object.isValid();
                object.retain();
                if (!wasValid && this != CONTEXT) {
                    registry.registerObject(object);
                }
            }
        }
        return error;
    }

    int release(CLObjectChild<?> object) {
        int error = countOff(object);
        if (error != CL10.CL_SUCCESS && Labels.followsObjects()) {
            ClarionLives.refused(object, noun, error);
        }
        return error;
    }

    private int countOff(CLObjectChild<?> object) {
        BufferChecks.checkFunctionAddress(releaseFunction);
        if (isRootDevice(object)) {
            return call(releaseFunction, object.getPointerUnsafe());
        } else if (object.getPointerUnsafe() == 0) {
            return invalid;
        }
        CLObjectRegistry<?> registry = registryOf(object);
        boolean isEnding;
        synchronized (registry) {
            int references = object.getReferenceCount();
            isEnding = references == 1 && this != EVENT;
            if (references < 1 || isEnding && indexOf(object, registry.ending) >= 0) {
                return invalid;
            } else if (isEnding) {
                registry.ending.add(object);
            } else {
                object.release();
            }
        }
        return isEnding ? end(object, registry) : passOn(object, !object.isValid());
    }

    private int end(CLObjectChild<?> object, CLObjectRegistry<?> registry) {
        try {
            releaseChildren(object);
            return passOn(object, true);
        } finally {
            synchronized (registry) {
                object.release();
                registry.ending.remove(indexOf(object, registry.ending));
            }
        }
    }

    private int passOn(CLObject object, boolean isLast) {
        if (isLast && Labels.followsObjects()) {
            Native.noteLastRelease(object.getPointerUnsafe());
        }
        return call(releaseFunction, object.getPointerUnsafe());
    }

    /** In LWJGL's order. */
    private void releaseChildren(CLObjectChild<?> object) {
        if (object instanceof CLContext) {
            CLContext context = (CLContext) object;
            EVENT.releaseAll(context.getCLEventRegistry());
            PROGRAM.releaseAll(context.getCLProgramRegistry());
            SAMPLER.releaseAll(context.getCLSamplerRegistry());
            BUFFER.releaseAll(context.getCLMemRegistry());
            QUEUE.releaseAll(context.getCLCommandQueueRegistry());
        } else if (object instanceof CLCommandQueue) {
            CLCommandQueue queue = (CLCommandQueue) object;
            EVENT.releaseAll(queue.getCLEventRegistry());
            ClarionHostMemory.beforeRelease(queue);
        } else if (object instanceof CLProgram) {
            KERNEL.releaseAll(((CLProgram) object).getCLKernelRegistry());
        } else if (object instanceof CLDevice) {
            releaseAll(((CLDevice) object).getSubCLDeviceRegistry());
        }
    }

    private void releaseAll(CLObjectRegistry<? extends CLObjectChild<?>> children) {
        for (CLObjectChild<?> child : children.objects()) {
            if (Labels.followsObjects()) {
                ClarionLives.leaked(child);
            }
            boolean isLeft = true;
            while (isLeft) {
                isLeft = countOff(child) == CL10.CL_SUCCESS && child.isValid();
            }
        }
    }

    /** The one whose monitor guards the object's count. */
    @SuppressWarnings("unchecked")
    private CLObjectRegistry<CLObjectChild<?>> registryOf(CLObjectChild<?> object) {
        return (CLObjectRegistry<CLObjectChild<?>>) findRegistry(object);
    }

    private CLObjectRegistry<?> findRegistry(CLObjectChild<?> object) {
        if (object instanceof CLContext) {
            return ((CLContext) object).getCLEventRegistry();
        } else if (object instanceof CLEvent) {
            return ((CLEvent) object).getParentRegistry();
        } else if (object instanceof CLKernel) {
            return ((CLKernel) object).getParent().getCLKernelRegistry();
        } else if (object instanceof CLDevice) {
            return ((CLDevice) object).getParent().getSubCLDeviceRegistry();
        }
        CLContext context = (CLContext) object.getParent();
        return this == QUEUE ? context.getCLCommandQueueRegistry() : this == BUFFER ? context.getCLMemRegistry()
                : this == SAMPLER ? context.getCLSamplerRegistry() : context.getCLProgramRegistry();
    }

    /** Neither LWJGL nor a driver counts those. */
    private static boolean isRootDevice(CLObjectChild<?> object) {
        return object instanceof CLDevice && object.getParent() == null;
    }

    /** By identity: LWJGL's objects are equal if their addresses are. */
    private static int indexOf(CLObject object, List<CLObject> list) {
        int index = list.size() - 1;
        while (index >= 0 && list.get(index) != object) {
            index--;
        }
        return index;
    }

    /** All of these functions take one handle, so one of LWJGL's natives serves for them all. */
    private static int call(long function, long address) {
        return CL10.nclReleaseEvent(address, function);
    }
}
