package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import org.lwjgl.PointerBuffer;

/**
 * Answers {@code CLEvent}'s own queries in LWJGL's debug mode, where the stock helper would throw for an event that the
 * game has released and a handler was given.
 */
final class ClarionEventInfo extends InfoUtilAbstract<CLEvent> implements CLEvent.CLEventUtil {
    @Override
    public int getInfoInt(CLEvent event, int name) {
        ByteBuffer value = APIUtil.getBufferByte(Integer.BYTES);
        getInfo(event, name, value, null);
        return value.getInt(0);
    }

    @Override
    public long getProfilingInfoLong(CLEvent event, int name) {
        ByteBuffer value = APIUtil.getBufferByte(Long.BYTES);
        CL10.clGetEventProfilingInfo(event, name, value, null);
        return value.getLong(0);
    }

    @Override
    protected int getInfo(CLEvent event, int name, ByteBuffer value, PointerBuffer size) {
        return CL10.clGetEventInfo(event, name, value, size);
    }
}
