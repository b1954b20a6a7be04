package mod;

import dev.clarion.Api;
import dev.clarion.Clarion;

/** Says which halves are installed. */
public final class Asks {
    private Asks() {
    }

    public static void main(String[] arguments) {
        System.out.println("OpenCL " + Clarion.isInstalled(Api.OPENCL) + ", OpenGL " + Clarion.isInstalled(Api.OPENGL));
    }
}
