//! Entry points that a binding must find to accept OpenCL 1.2, and that no callback depends on.

use crate::abi::{INVALID_OPERATION, Opaque};

macro_rules! returning {
    ($value:expr, $type:ty: $($export:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $export() -> $type {
            $value
        }
    )*};
}

returning! { 0, Opaque:
    clCreateImage clCreateImage2D clCreateImage3D clCreateKernel clCreateProgramWithBinary
    clCreateProgramWithBuiltInKernels clCreateSampler clCreateSubBuffer clEnqueueMapBuffer clEnqueueMapImage
    clGetExtensionFunctionAddress clGetExtensionFunctionAddressForPlatform
}

returning! { INVALID_OPERATION, i32:
    clCreateKernelsInProgram clCreateSubDevices clEnqueueBarrier clEnqueueCopyBuffer clEnqueueCopyBufferRect
    clEnqueueCopyBufferToImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueFillBuffer clEnqueueFillImage
    clEnqueueMigrateMemObjects clEnqueueNDRangeKernel clEnqueueReadBufferRect clEnqueueReadImage
    clEnqueueTask clEnqueueUnmapMemObject clEnqueueWaitForEvents clEnqueueWriteBufferRect
    clEnqueueWriteImage clGetImageInfo clGetKernelArgInfo clGetKernelInfo clGetKernelWorkGroupInfo clGetSamplerInfo
    clGetSupportedImageFormats clReleaseDevice clReleaseKernel clReleaseSampler clRetainDevice clRetainKernel
    clRetainSampler clSetKernelArg clUnloadCompiler clUnloadPlatformCompiler
}
