package org.lwjgl.opencl;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.api.CLBufferRegion;
import org.lwjgl.opencl.api.CLImageFormat;

/** Goes around {@code CLMem}'s own helper, which makes images without passing through {@link CL10}'s methods. */
final class ClarionMemInfo extends InfoUtilAbstract<CLMem> implements CLMem.CLMemUtil {
    private final CLMem.CLMemUtil stock = InfoUtilFactory.CL_MEM_UTIL;

    @Override
    public CLMem createImage2D(CLContext context, long flags, CLImageFormat format, long width, long height,
            long rowPitch, Buffer host, IntBuffer error) {
        CLMem image = stock.createImage2D(context, flags, format, width, height, rowPitch, host, error);
        return ClarionHostMemory.afterCreation(image, flags, host);
    }

    @Override
    public CLMem createImage3D(CLContext context, long flags, CLImageFormat format, long width, long height, long depth,
            long rowPitch, long slicePitch, Buffer host, IntBuffer error) {
        CLMem image =
                stock.createImage3D(context, flags, format, width, height, depth, rowPitch, slicePitch, host, error);
        return ClarionHostMemory.afterCreation(image, flags, host);
    }

    @Override
    public CLMem createSubBuffer(CLMem buffer, long flags, int type, CLBufferRegion region, IntBuffer error) {
        return stock.createSubBuffer(buffer, flags, type, region, error);
    }

    @Override
    public ByteBuffer getInfoHostBuffer(CLMem buffer) {
        return stock.getInfoHostBuffer(buffer);
    }

    @Override
    public long getImageInfoSize(CLMem image, int name) {
        return stock.getImageInfoSize(image, name);
    }

    @Override
    public CLImageFormat getImageInfoFormat(CLMem image) {
        return stock.getImageInfoFormat(image);
    }

    @Override
    public int getImageInfoFormat(CLMem image, int index) {
        return stock.getImageInfoFormat(image, index);
    }

    @Override
    public int getGLObjectType(CLMem buffer) {
        return stock.getGLObjectType(buffer);
    }

    @Override
    public int getGLObjectName(CLMem buffer) {
        return stock.getGLObjectName(buffer);
    }

    @Override
    public int getGLTextureInfoInt(CLMem image, int name) {
        return stock.getGLTextureInfoInt(image, name);
    }

    @Override
    protected int getInfo(CLMem buffer, int name, ByteBuffer value, PointerBuffer size) {
        return CL10.clGetMemObjectInfo(buffer, name, value, size);
    }
}
