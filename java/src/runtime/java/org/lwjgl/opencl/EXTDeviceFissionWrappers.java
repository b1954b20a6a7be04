package org.lwjgl.opencl;

/** See {@link CLWrappers}. */
final class EXTDeviceFissionWrappers {
    private EXTDeviceFissionWrappers() {
    }

    static int clRetainDeviceEXT(CLDevice device) {
        return ClarionCounts.EXT_DEVICE.retain(device);
    }

    static int clReleaseDeviceEXT(CLDevice device) {
        return ClarionCounts.EXT_DEVICE.release(device);
    }
}
