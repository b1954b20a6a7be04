package mixins;

import org.spongepowered.asm.mixin.Mixin;
import org.spongepowered.asm.mixin.injection.At;
import org.spongepowered.asm.mixin.injection.Inject;
import org.spongepowered.asm.mixin.injection.callback.CallbackInfoReturnable;

/** Changes a method that Clarion replaces. */
@Mixin(targets = "org.lwjgl.opencl.CL10", remap = false)
abstract class Releases {
    @Inject(method = "clReleaseMemObject", at = @At("HEAD"))
    private static void beforeReleaseMemObject(CallbackInfoReturnable<Integer> call) {
        System.out.println("the mixin saw clReleaseMemObject");
    }
}
