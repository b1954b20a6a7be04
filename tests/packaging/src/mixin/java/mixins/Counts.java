package mixins;

import org.spongepowered.asm.mixin.Mixin;
import org.spongepowered.asm.mixin.injection.At;
import org.spongepowered.asm.mixin.injection.Inject;
import org.spongepowered.asm.mixin.injection.callback.CallbackInfoReturnable;

/** Changes methods that Clarion wraps. */
@Mixin(targets = "org.lwjgl.opencl.CL10", remap = false)
abstract class Counts {
    @Inject(method = "clFinish", at = @At("HEAD"))
    private static void beforeFinish(CallbackInfoReturnable<Integer> call) {
        System.out.println("the mixin saw clFinish");
    }

    @Inject(method = "clEnqueueWriteBuffer(Lorg/lwjgl/opencl/CLCommandQueue;Lorg/lwjgl/opencl/CLMem;IJ"
            + "Ljava/nio/ByteBuffer;Lorg/lwjgl/PointerBuffer;Lorg/lwjgl/PointerBuffer;)I", at = @At("HEAD"))
    private static void beforeEnqueueWriteBuffer(CallbackInfoReturnable<Integer> call) {
        System.out.println("the mixin saw clEnqueueWriteBuffer");
    }
}
