package org.lwjgl.opencl;

import java.util.ArrayList;
import java.util.List;
import org.lwjgl.BufferChecks;
import org.lwjgl.clarion.BriefLock;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Leftovers;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Tracked;
import org.lwjgl.clarion.Transfers;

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

    /**
     * The objects whose last release is under way. As on stock they are valid until it returns, since handlers that run
     * inside it may look them up. Guarded by the lock.
     */
    private static final List<CLObject> ENDING = new ArrayList<>();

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
        if (error == CL10.CL_SUCCESS) {
            if (!object.isValid()) {
                ClarionLives.addressIsTaken(object.getPointerUnsafe());
            }
            BriefLock.lock();
            try {
                boolean wasValid = object.isValid();
                object.retain();
                if (!wasValid && this != CONTEXT) {
                    registryOf(object).revive(object);
                }
            } finally {
                BriefLock.unlock();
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
        int references;
        Tracked takenOver = null;
        BriefLock.lock();
        try {
            references = object.getReferenceCount();
            if (references > 1 || isRootDevice(object)) {
                object.release();
            } else if (references < 1 || this != EVENT && indexInEnding(object) >= 0) {
                return invalid;
            } else if (this == EVENT) {
                takenOver = countOffLast(object);
            } else {
                ENDING.add(object);
            }
        } finally {
            BriefLock.unlock();
        }
        if (references > 1 || isRootDevice(object)) {
            return call(releaseFunction, object.getPointerUnsafe());
        }
        return this == EVENT ? endEvent((CLEvent) object, takenOver) : end(object);
    }

    private int endEvent(CLEvent event, Tracked takenOver) {
        noteEnding(event);
        if (takenOver != null) {
            takenOver.passToRustIfDue(event.getParent().getPointerUnsafe());
            return CL10.CL_SUCCESS;
        }
        if (event.getCLCommandQueue() != null) {
            return call(releaseFunction, event.getPointerUnsafe());
        }
        if (event.getParentRegistry().tracked(event) != null) {
            // A wait needs it, and may be just taking its reference.
            Leftovers.awaitSettled();
        }
        return Native.releaseUserEvent(event.getPointerUnsafe());
    }

    private int end(CLObjectChild<?> object) {
        try {
            releaseChildren(object);
            noteEnding(object);
            return call(releaseFunction, object.getPointerUnsafe());
        } finally {
            BriefLock.lock();
            try {
                ENDING.remove(indexInEnding(object));
                countOffLast(object);
            } finally {
                BriefLock.unlock();
            }
        }
    }

    /** Under the lock. Returns the entry of an event whose reference Clarion has taken over, or else null. */
    private Tracked countOffLast(CLObjectChild<?> object) {
        Tracked entry = object.release() > 0 || this == CONTEXT ? null : registryOf(object).trackedUnderLock(object);
        return entry != null && entry.release(this == EVENT && ((CLEvent) object).getCLCommandQueue() != null)
                ? entry : null;
    }

    private void noteEnding(CLObject object) {
        if (Labels.followsObjects()) {
            ClarionLives.ending(object, noun);
        }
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
            Transfers.look();
            Leftovers.awaitSettled();
        } else if (object instanceof CLCommandQueue) {
            CLCommandQueue queue = (CLCommandQueue) object;
            if (queue.getCLEventRegistry().source != null) {
                queue.getCLEventRegistry().source.beforeRelease();
            }
            if (queue.getCLEventRegistry().transfers != null) {
                queue.getCLEventRegistry().transfers.close(isEnding(queue.getParent()));
            }
            EVENT.releaseAll(queue.getCLEventRegistry());
            Tracked.passAllToRust(queue.getCLEventRegistry(), queue.getParent().getPointerUnsafe());
        } else if (object instanceof CLProgram) {
            KERNEL.releaseAll(((CLProgram) object).getCLKernelRegistry());
        } else if (object instanceof CLDevice) {
            releaseAll(((CLDevice) object).getSubCLDeviceRegistry());
        }
    }

    private void releaseAll(CLObjectRegistry<? extends CLObjectChild<?>> children) {
        for (CLObjectChild<?> child : children.objects()) {
            if (Labels.followsObjects()) {
                ClarionLives.leaked(child, noun);
            }
            boolean isLeft = true;
            while (isLeft) {
                isLeft = countOff(child) == CL10.CL_SUCCESS && child.isValid();
            }
        }
    }

    private CLObjectRegistry<?> registryOf(CLObjectChild<?> object) {
        if (object instanceof CLEvent) {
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

    private static boolean isEnding(CLObject object) {
        BriefLock.lock();
        boolean isEnding = indexInEnding(object) >= 0;
        BriefLock.unlock();
        return isEnding;
    }

    /** By identity: LWJGL's objects are equal if their addresses are. */
    private static int indexInEnding(CLObject object) {
        int index = ENDING.size() - 1;
        while (index >= 0 && ENDING.get(index) != object) {
            index--;
        }
        return index;
    }

    /** All of these functions take one handle, so one of LWJGL's natives serves for them all. */
    private static int call(long function, long address) {
        return CL10.nclReleaseEvent(address, function);
    }
}
