//! The table of functions: all that LWJGL 2 or 3 can call. The calls into the driver, the entry points and observing
//! all come from it. [`Role`](super::row::Role) describes each type.

/// Gives the rows to another macro.
macro_rules! for_each_function {
    ($make:ident) => {
        $make! {
            // Commands.
            clEnqueueAcquireGLObjects(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueBarrier(queue: Queue) -> Code;
            clEnqueueBarrierWithWaitList(queue: Queue, wait_count: WaitCount, waits: WaitList, event: EventOut) -> Code;
            clEnqueueCopyBuffer(
                queue: Queue, src_buffer: Object, dst_buffer: Object, from: Offset, to: SecondOffset, size: Bytes,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueCopyBufferRect(
                queue: Queue, src_buffer: Object, dst_buffer: Object, src_origin: Word, dst_origin: Word,
                region: Region, src_row_pitch: Word, src_slice_pitch: Word, dst_row_pitch: Word, dst_slice_pitch: Word,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueCopyBufferToImage(
                queue: Queue, src_buffer: Object, dst_image: Image, src_offset: Word, dst_origin: Word, region: Region,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueCopyImage(
                queue: Queue, src_image: Image, dst_image: Object, src_origin: Word, dst_origin: Word, region: Region,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueCopyImageToBuffer(
                queue: Queue, src_image: Image, dst_buffer: Object, src_origin: Word, region: Region, dst_offset: Word,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueFillBuffer(
                queue: Queue, buffer: Object, pattern: Word, pattern_size: Word, offset: Offset, size: Bytes,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueFillImage(
                queue: Queue, image: Image, fill_color: Word, origin: Word, region: Region, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueMapBuffer(
                queue: Queue, buffer: Object, blocks: Blocks, map_flags: Long, offset: Offset, size: Bytes,
                wait_count: WaitCount, waits: WaitList, event: EventOut, error: ErrorOut
            ) -> NewMapping;
            clEnqueueMapImage(
                queue: Queue, image: Image, blocks: Blocks, map_flags: Long, origin: Word, region: Region,
                image_row_pitch: Word, image_slice_pitch: Word, wait_count: WaitCount, waits: WaitList, event: EventOut,
                error: ErrorOut
            ) -> NewMapping;
            clEnqueueMarker(queue: Queue, event: EventOut) -> Code;
            clEnqueueMarkerWithWaitList(queue: Queue, wait_count: WaitCount, waits: WaitList, event: EventOut) -> Code;
            clEnqueueMigrateMemObjects(
                queue: Queue, count: Uint, buffers: Word, flags: Long, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueNDRangeKernel(
                queue: Queue, kernel: Kernel, dimensions: Dimensions, offset: Word, global: GlobalSize,
                local: LocalSize, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueNativeKernel(
                queue: Queue, function: Word, args: Word, cb_args: Word, count: Uint, mem_list: Word,
                args_mem_loc: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReadBuffer(
                queue: Queue, buffer: Object, blocks: Blocks, offset: Offset, size: Bytes, ptr: HostMemory,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReadBufferRect(
                queue: Queue, buffer: Object, blocks: Blocks, buffer_origin: Word, host_origin: Word, region: Region,
                buffer_row_pitch: Word, buffer_slice_pitch: Word, host_row_pitch: Word, host_slice_pitch: Word,
                ptr: HostMemory, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReadImage(
                queue: Queue, image: Image, blocks: Blocks, origin: Word, region: Region, row_pitch: Word,
                slice_pitch: Word, ptr: HostMemory, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReleaseGLObjects(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMFree(
                queue: Queue, svm_pointer_count: Uint, svm_pointers: Word, notify: OnFree, data: UserData,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMMap(
                queue: Queue, blocks: Blocks, map_flags: Long, svm_ptr: Word, size: Bytes, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMMemFill(
                queue: Queue, svm_ptr: Word, pattern: Word, pattern_size: Word, size: Bytes, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMMemcpy(
                queue: Queue, blocks: Blocks, dst_ptr: Word, src_ptr: Word, size: Bytes, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMMigrateMem(
                queue: Queue, svm_pointer_count: Uint, svm_pointers: Word, sizes: Word, flags: Long,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSVMUnmap(
                queue: Queue, svm_ptr: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueTask(
                queue: Queue, kernel: Kernel, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueUnmapMemObject(
                queue: Queue, buffer: Object, mapped_ptr: Mapping, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueWaitForEvents(queue: Queue, event_count: WaitCount, events: WaitList) -> Code;
            clEnqueueWriteBuffer(
                queue: Queue, buffer: Object, blocks: Blocks, offset: Offset, size: Bytes, ptr: HostMemory,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWriteBufferRect(
                queue: Queue, buffer: Object, blocks: Blocks, buffer_origin: Word, host_origin: Word, region: Region,
                buffer_row_pitch: Word, buffer_slice_pitch: Word, host_row_pitch: Word, host_slice_pitch: Word,
                ptr: HostMemory, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWriteImage(
                queue: Queue, image: Image, blocks: Blocks, origin: Word, region: Region, input_row_pitch: Word,
                input_slice_pitch: Word, ptr: HostMemory, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;

            // Queries.
            clGetCommandQueueInfo(queue: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetContextInfo(context: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetDeviceAndHostTimer(device: Object, device_timestamp: Word, host_timestamp: Word) -> Code;
            clGetDeviceIDs(platform: Id, device_type: Long, room: Uint, devices: Word, device_count: Word) -> Code;
            clGetDeviceInfo(device: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetEventInfo(event: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetEventProfilingInfo(event: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetExtensionFunctionAddress(funcname: Word) -> Word;
            clGetExtensionFunctionAddressForPlatform(platform: Id, funcname: Word) -> Word;
            clGetGLObjectInfo(buffer: Object, gl_object_type: Word, gl_object_name: Word) -> Code;
            clGetGLTextureInfo(buffer: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetHostTimer(device: Object, host_timestamp: Word) -> Code;
            clGetImageInfo(image: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetKernelArgInfo(
                kernel: Object, arg_indx: Uint, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetKernelInfo(kernel: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetKernelSubGroupInfo(
                kernel: Object, device: Object, name: Question, input_value_size: Word, input_value: Word, room: Room,
                value: Answer, size: SizeOut
            ) -> Code;
            clGetKernelSuggestedLocalWorkSize(
                queue: Object, kernel: Object, dimensions: Uint, offset: Word, global: Word,
                suggested_local_work_size: Word
            ) -> Code;
            clGetKernelWorkGroupInfo(
                kernel: Object, device: Object, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetMemObjectInfo(buffer: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetPipeInfo(pipe: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetPlatformIDs(room: Uint, platforms: Word, platform_count: Word) -> Code;
            clGetPlatformInfo(platform: Id, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetProgramBuildInfo(
                program: Object, device: Object, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetProgramInfo(program: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetSamplerInfo(sampler: Object, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetSupportedImageFormats(
                context: Object, flags: Long, image_type: Uint, room: Uint, image_formats: Word,
                image_format_count: Word
            ) -> Code;

            // The other calls.
            clBuildProgram(
                program: Built, device_count: Uint, devices: Word, options: Word, notify: OnBuild, data: UserData
            ) -> Code;
            clCloneKernel(source_kernel: Object, error: ErrorOut) -> NewKernel;
            clCompileProgram(
                program: Built, device_count: Uint, devices: Word, options: Word, input_header_count: Uint,
                input_headers: Word, names: Word, notify: OnBuild, data: UserData
            ) -> Code;
            clCreateBuffer(context: Object, flags: Long, size: Bytes, ptr: HostMemory, error: ErrorOut) -> NewBuffer;
            clCreateBufferWithProperties(
                context: Object, properties: Word, flags: Long, size: Bytes, ptr: HostMemory, error: ErrorOut
            ) -> NewBuffer;
            clCreateCommandQueue(context: Object, device: Object, properties: Long, error: ErrorOut) -> NewQueue;
            clCreateCommandQueueWithProperties(
                context: Object, device: Object, properties: Word, error: ErrorOut
            ) -> NewQueue;
            clCreateContext(
                properties: Word, device_count: Uint, devices: Word, notify: OnError, data: UserData, error: ErrorOut
            ) -> NewContext;
            clCreateContextFromType(
                properties: Word, device_type: Long, notify: OnError, data: UserData, error: ErrorOut
            ) -> NewContext;
            clCreateFromGLBuffer(context: Object, flags: Long, bufobj: Uint, error: ErrorOut) -> NewBuffer;
            clCreateFromGLRenderbuffer(context: Object, flags: Long, renderbuffer: Uint, error: ErrorOut) -> NewBuffer;
            clCreateFromGLTexture(
                context: Object, flags: Long, texture_target: Uint, miplevel: Int, texture: Uint, error: ErrorOut
            ) -> NewBuffer;
            clCreateFromGLTexture2D(
                context: Object, flags: Long, texture_target: Uint, miplevel: Int, texture: Uint, error: ErrorOut
            ) -> NewBuffer;
            clCreateFromGLTexture3D(
                context: Object, flags: Long, texture_target: Uint, miplevel: Int, texture: Uint, error: ErrorOut
            ) -> NewBuffer;
            clCreateImage(
                context: Object, flags: Long, image_format: Word, image_desc: Word, host_ptr: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateImage2D(
                context: Object, flags: Long, image_format: Word, image_width: Word, image_height: Word,
                image_row_pitch: Word, host_ptr: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateImage3D(
                context: Object, flags: Long, image_format: Word, image_width: Word, image_height: Word,
                image_depth: Word, image_row_pitch: Word, image_slice_pitch: Word, host_ptr: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateImageWithProperties(
                context: Object, properties: Word, flags: Long, image_format: Word, image_desc: Word, host_ptr: Word,
                error: ErrorOut
            ) -> NewBuffer;
            clCreateKernel(program: Object, kernel_name: KernelName, error: ErrorOut) -> NewKernel;
            clCreateKernelsInProgram(
                program: Object, kernel_count: Uint, kernels: KernelsOut, kernels_ret_count: CountOut
            ) -> Code;
            clCreatePipe(
                context: Object, flags: Long, pipe_packet_size: Uint, pipe_max_packets: Uint, properties: Word,
                error: ErrorOut
            ) -> NewBuffer;
            clCreateProgramWithBinary(
                context: Object, device_count: Uint, devices: Word, lengths: Word, binaries: Word, binary_status: Word,
                error: ErrorOut
            ) -> NewProgram;
            clCreateProgramWithBuiltInKernels(
                context: Object, device_count: Uint, devices: Word, kernel_names: Word, error: ErrorOut
            ) -> NewProgram;
            clCreateProgramWithIL(context: Object, il: Word, length: Word, error: ErrorOut) -> NewProgram;
            clCreateProgramWithSource(
                context: Object, count: Uint, strings: Word, lengths: Word, error: ErrorOut
            ) -> NewProgram;
            clCreateSampler(
                context: Object, normalized_coords: Uint, addressing_mode: Long, filter_mode: Uint, error: ErrorOut
            ) -> NewSampler;
            clCreateSamplerWithProperties(context: Object, sampler_properties: Word, error: ErrorOut) -> NewSampler;
            clCreateSubBuffer(
                buffer: Object, flags: Long, buffer_create_type: Uint, buffer_create_info: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateSubDevices(
                in_device: Object, properties: Word, device_count: Uint, out_devices: Word, devices_ret_count: Word
            ) -> Code;
            clCreateUserEvent(context: Object, error: ErrorOut) -> NewEvent;
            clFinish(queue: Object) -> Code;
            clFlush(queue: Object) -> Code;
            clLinkProgram(
                context: Object, device_count: Uint, devices: Word, options: Word, input_program_count: Uint,
                input_programs: Word, notify: OnBuild, data: UserData, error: ErrorOut
            ) -> NewProgram;
            clReleaseCommandQueue(queue: Released) -> Code;
            clReleaseContext(context: Released) -> Code;
            clReleaseDevice(device: Released) -> Code;
            clReleaseEvent(event: Released) -> Code;
            clReleaseKernel(kernel: Released) -> Code;
            clReleaseMemObject(buffer: Released) -> Code;
            clReleaseProgram(program: Released) -> Code;
            clReleaseSampler(sampler: Released) -> Code;
            clRetainCommandQueue(queue: Object) -> Code;
            clRetainContext(context: Object) -> Code;
            clRetainDevice(device: Object) -> Code;
            clRetainEvent(event: Object) -> Code;
            clRetainKernel(kernel: Object) -> Code;
            clRetainMemObject(buffer: Object) -> Code;
            clRetainProgram(program: Object) -> Code;
            clRetainSampler(sampler: Object) -> Code;
            clSVMAlloc(context: Object, flags: Long, size: Bytes, alignment: Uint) -> NewSharedMemory;
            clSVMFree(context: Object, svm_pointer: Released) -> Word;
            clSetContextDestructorCallback(context: Object, notify: OnEnd, data: UserData) -> Code;
            clSetDefaultDeviceCommandQueue(context: Object, device: Object, queue: Object) -> Code;
            clSetEventCallback(event: Object, awaited: Int, notify: Word, data: UserData) -> Code;
            clSetKernelArg(kernel: Object, arg_index: ArgumentIndex, arg_size: Bytes, arg_value: ArgumentValue) -> Code;
            clSetKernelArgSVMPointer(kernel: Object, arg_index: ArgumentIndex, arg_value: Word) -> Code;
            clSetKernelExecInfo(kernel: Object, name: Uint, size: Word, value: Word) -> Code;
            clSetMemObjectDestructorCallback(buffer: Object, notify: OnEnd, data: UserData) -> Code;
            clSetPrintfCallback(context: Object, notify: Word, data: UserData) -> Code;
            clSetProgramReleaseCallback(program: Object, notify: OnEnd, data: UserData) -> Code;
            clSetProgramSpecializationConstant(
                program: Object, spec_id: Uint, spec_size: Word, spec_value: Word
            ) -> Code;
            clSetUserEventStatus(event: Object, status: Int) -> Code;
            clUnloadCompiler() -> Code;
            clUnloadPlatformCompiler(platform: Id) -> Code;
            clWaitForEvents(event_count: WaitCount, events: WaitList) -> Code;

            // Extensions' commands.
            clEnqueueAcquireEGLObjectsKHR(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueAcquireExternalMemObjectsKHR(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueAcquireGrallocObjectsIMG(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueAcquireVA_APIMediaSurfacesINTEL(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueCommandBufferKHR(
                queue_count: Uint, queues: QueueList, commands: CommandBuffer, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueGenerateMipmapIMG(
                queue: Queue, src_image: Object, dst_image: Object, mipmap_filter_mode: Uint, array_region: Word,
                mip_region: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueMakeBuffersResidentAMD(
                queue: Queue, mem_obj_count: Uint, buffers: Word, blocks: Blocks, bus_addresses: Word,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueMemAdviseINTEL(
                queue: Queue, ptr: Word, size: Bytes, advice: Uint, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueMemFillINTEL(
                queue: Queue, dst_ptr: Word, pattern: Word, pattern_size: Word, size: Bytes, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueMemcpyINTEL(
                queue: Queue, blocks: Blocks, dst_ptr: Word, src_ptr: Word, size: Bytes, wait_count: WaitCount,
                waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueMigrateMemINTEL(
                queue: Queue, ptr: Word, size: Bytes, flags: Long, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueMigrateMemObjectEXT(
                queue: Queue, count: Uint, buffers: Word, flags: Long, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;
            clEnqueueReadHostPipeINTEL(
                queue: Queue, program: Object, pipe_symbol: Word, blocks: Blocks, ptr: Word, size: Bytes,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReleaseEGLObjectsKHR(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReleaseExternalMemObjectsKHR(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReleaseGrallocObjectsIMG(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueReleaseVA_APIMediaSurfacesINTEL(
                queue: Queue, count: Uint, buffers: Word, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueSignalSemaphoresKHR(
                queue: Queue, sema_object_count: Uint, sema_objects: Word, sema_payload_list: Word,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWaitSemaphoresKHR(
                queue: Queue, sema_object_count: Uint, sema_objects: Word, sema_payload_list: Word,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWaitSignalAMD(
                queue: Queue, mem_object: Object, value: Uint, wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWriteHostPipeINTEL(
                queue: Queue, program: Object, pipe_symbol: Word, blocks: Blocks, ptr: Word, size: Bytes,
                wait_count: WaitCount, waits: WaitList, event: EventOut
            ) -> Code;
            clEnqueueWriteSignalAMD(
                queue: Queue, mem_object: Object, value: Uint, offset: Long, wait_count: WaitCount, waits: WaitList,
                event: EventOut
            ) -> Code;

            // Extensions' queries.
            clGetAcceleratorInfoINTEL(
                accelerator: Object, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetCommandBufferInfoKHR(
                commands: Object, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetDeviceIDsFromVA_APIMediaAdapterINTEL(
                platform: Id, media_adapter_type: Uint, media_adapter: Word, media_adapter_set: Uint, room: Uint,
                devices: Word, device_count: Word
            ) -> Code;
            clGetDeviceImageInfoQCOM(
                device: Object, image_width: Word, image_height: Word, image_format: Word, name: Question, room: Room,
                value: Answer, size: SizeOut
            ) -> Code;
            clGetGLContextInfoAPPLE(
                context: Object, platform_gl_ctx: Word, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetGLContextInfoKHR(properties: Word, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetICDLoaderInfoOCLICD(name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetImageRequirementsInfoEXT(
                context: Object, properties: Word, flags: Long, image_format: Word, image_desc: Word, name: Question,
                room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetKernelSubGroupInfoKHR(
                kernel: Object, device: Object, name: Question, input_value_size: Word, input_value: Word, room: Room,
                value: Answer, size: SizeOut
            ) -> Code;
            clGetKernelSuggestedLocalWorkSizeKHR(
                queue: Object, kernel: Object, dimensions: Uint, offset: Word, global: Word,
                suggested_local_work_size: Word
            ) -> Code;
            clGetMemAllocInfoINTEL(
                context: Object, ptr: Word, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetMutableCommandInfoKHR(command: Word, name: Question, room: Room, value: Answer, size: SizeOut) -> Code;
            clGetSVMPointerInfoKHR(
                context: Object, device: Object, ptr: Word, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetSVMSuggestedTypeIndexKHR(
                context: Object, required_capabilities: Long, desired_capabilities: Long, properties: Word, size: Word,
                suggested_svm_type_index: Word
            ) -> Code;
            clGetSemaphoreInfoKHR(
                sema_object: Object, name: Question, room: Room, value: Answer, size: SizeOut
            ) -> Code;
            clGetSupportedGLTextureFormatsINTEL(
                context: Object, flags: Long, image_type: Uint, room: Uint, gl_formats: Word,
                texture_format_count: Word
            ) -> Code;
            clGetSupportedVA_APIMediaSurfaceFormatsINTEL(
                context: Object, flags: Long, image_type: Uint, plane: Uint, room: Uint, va_api_formats: Word,
                surface_format_count: Word
            ) -> Code;

            // Extensions' other calls.
            clCancelCommandsIMG(events: Word, events_in_list_count: Word) -> Code;
            clCreateAcceleratorINTEL(
                context: Object, accelerator_type: Uint, descriptor_size: Word, descriptor: Word, error: ErrorOut
            ) -> NewObject;
            clCreateBufferNV(
                context: Object, flags: Long, flags_nv: Long, size: Word, host_ptr: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateBufferWithPropertiesINTEL(
                context: Object, properties: Word, flags: Long, size: Word, host_ptr: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateCommandBufferKHR(queue_count: Uint, queues: Word, properties: Word, error: ErrorOut) -> NewObject;
            clCreateCommandQueueWithPropertiesAPPLE(
                context: Object, device: Object, properties: Word, error: ErrorOut
            ) -> NewQueue;
            clCreateCommandQueueWithPropertiesKHR(
                context: Object, device: Object, properties: Word, error: ErrorOut
            ) -> NewQueue;
            clCreateEventFromEGLSyncKHR(context: Object, sync: Word, display: Word, error: ErrorOut) -> NewEvent;
            clCreateEventFromGLsyncKHR(context: Object, sync: Word, error: ErrorOut) -> NewEvent;
            clCreateFromEGLImageKHR(
                context: Object, display: Word, image: Word, flags: Long, properties: Word, error: ErrorOut
            ) -> NewBuffer;
            clCreateFromVA_APIMediaSurfaceINTEL(
                context: Object, flags: Long, surface: Word, plane: Uint, error: ErrorOut
            ) -> NewBuffer;
            clCreateProgramWithILKHR(context: Object, il: Word, length: Word, error: ErrorOut) -> NewProgram;
            clCreateSemaphoreWithPropertiesKHR(context: Object, sema_props: Word, error: ErrorOut) -> NewObject;
            clCreateSubDevicesEXT(
                in_device: Object, properties: Word, room: Uint, out_devices: Word, device_count: Word
            ) -> Code;
            clDeviceMemAllocINTEL(
                context: Object, device: Object, properties: Word, size: Bytes, alignment: Uint, error: ErrorOut
            ) -> NewSharedMemory;
            clFinalizeCommandBufferKHR(commands: Object) -> Code;
            clHostMemAllocINTEL(
                context: Object, properties: Word, size: Bytes, alignment: Uint, error: ErrorOut
            ) -> NewSharedMemory;
            clIcdGetPlatformIDsKHR(room: Uint, platforms: Word, platform_count: Word) -> Code;
            clImportMemoryARM(
                context: Object, flags: Long, properties: Word, memory: Word, size: Word, error: ErrorOut
            ) -> NewBuffer;
            clMemBlockingFreeINTEL(context: Object, ptr: Released) -> Code;
            clMemFreeINTEL(context: Object, ptr: Released) -> Code;
            clReImportSemaphoreSyncFdKHR(sema_object: Object, reimport_props: Word, fd: Int) -> Code;
            clReleaseAcceleratorINTEL(accelerator: Released) -> Code;
            clReleaseCommandBufferKHR(commands: Released) -> Code;
            clReleaseDeviceEXT(device: Released) -> Code;
            clReleaseSemaphoreKHR(sema_object: Released) -> Code;
            clRemapCommandBufferKHR(
                commands: Object, automatic: Uint, queue_count: Uint, queues: Word, handle_count: Uint, handles: Word,
                handles_ret: Word, error: ErrorOut
            ) -> NewObject;
            clReportLiveObjectsAltera(platform: Id, report_fn: Word, data: UserData) -> Word;
            clRetainAcceleratorINTEL(accelerator: Object) -> Code;
            clRetainCommandBufferKHR(commands: Object) -> Code;
            clRetainDeviceEXT(device: Object) -> Code;
            clRetainSemaphoreKHR(sema_object: Object) -> Code;
            clSVMAllocWithPropertiesKHR(
                context: Object, properties: Word, svm_type_index: Uint, size: Bytes, error: ErrorOut
            ) -> NewSharedMemory;
            clSVMFreeWithPropertiesKHR(context: Object, properties: Word, flags: Long, ptr: Released) -> Code;
            clSetContentSizeBufferPoCL(buffer: Object, content_size_buffer: Object) -> Code;
            clSetKernelArgDevicePointerEXT(kernel: Object, arg_index: ArgumentIndex, arg_value: Long) -> Code;
            clSetKernelArgMemPointerINTEL(kernel: Object, arg_index: ArgumentIndex, arg_value: Word) -> Code;
            clSetMemObjectDestructorAPPLE(buffer: Object, notify: OnEnd, data: UserData) -> Code;
            clSetPerfHintQCOM(context: Object, perf_hint: Uint) -> Code;
            clSharedMemAllocINTEL(
                context: Object, device: Object, properties: Word, size: Bytes, alignment: Uint, error: ErrorOut
            ) -> NewSharedMemory;
            clTerminateContextKHR(context: Object) -> Code;
            clTrackLiveObjectsAltera(platform: Id) -> Word;
            clUpdateMutableCommandsKHR(commands: Object, config_count: Uint, config_types: Word, configs: Word) -> Code;

            // Recording a command buffer. Drafts of the extension differ in their arguments, so all pass as words.
            clCommandBarrierWithWaitListKHR(
                commands: Object, queue: Word, properties: Word, point_count: Word, points: Word, point: Word,
                handle: Word
            ) -> Code;
            clCommandCopyBufferKHR(
                commands: Object, queue: Word, properties: Word, src_buffer: Word, dst_buffer: Word, src_offset: Word,
                dst_offset: Word, size: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandCopyBufferRectKHR(
                commands: Object, queue: Word, properties: Word, src_buffer: Word, dst_buffer: Word, src_origin: Word,
                dst_origin: Word, region: Word, src_row_pitch: Word, src_slice_pitch: Word, dst_row_pitch: Word,
                dst_slice_pitch: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandCopyBufferToImageKHR(
                commands: Object, queue: Word, properties: Word, src_buffer: Word, dst_image: Word, src_offset: Word,
                dst_origin: Word, region: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandCopyImageKHR(
                commands: Object, queue: Word, properties: Word, src_image: Word, dst_image: Word, src_origin: Word,
                dst_origin: Word, region: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandCopyImageToBufferKHR(
                commands: Object, queue: Word, properties: Word, src_image: Word, dst_buffer: Word, src_origin: Word,
                region: Word, dst_offset: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandFillBufferKHR(
                commands: Object, queue: Word, properties: Word, buffer: Word, pattern: Word, pattern_size: Word,
                offset: Word, size: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandFillImageKHR(
                commands: Object, queue: Word, properties: Word, image: Word, fill_color: Word, origin: Word,
                region: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandNDRangeKernelKHR(
                commands: Object, queue: Word, properties: Word, kernel: Word, dimensions: Word, offset: Word,
                global: Word, local: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandSVMMemFillKHR(
                commands: Object, queue: Word, properties: Word, svm_ptr: Word, pattern: Word, pattern_size: Word,
                size: Word, point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
            clCommandSVMMemcpyKHR(
                commands: Object, queue: Word, properties: Word, dst_ptr: Word, src_ptr: Word, size: Word,
                point_count: Word, points: Word, point: Word, handle: Word
            ) -> Code;
        }
    };
}
pub(crate) use for_each_function;
