package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other builds of LWJGL, its debug mode, an engine, and the newest JDK. */
class CompatibilityTest extends PlayersMachine {
    private static final String DEBIAN_LWJGL = "/usr/share/java/lwjgl.jar";

    private void useDebiansBuild() {
        assumeTrue(Files.exists(Paths.get(DEBIAN_LWJGL)), "liblwjgl-java is not installed");
        natives = "/usr/lib/jni";
    }

    private void playBothWays(String lwjgl, String option) throws Exception {
        jvm(path(lwjgl, GAMES), option, AGENT, "game.StockGame").heardThroughClarion(1);
        jvm(path(CLARION, lwjgl, GAMES), option, "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lwjgl2.8.5", "lwjgl2.9.0", "lwjgl2.9.1", "lwjgl2.9.3", "lwjgl2.9.5"})
    void worksWithMavenCentralsBuilds(String build) throws Exception {
        natives = System.getProperty(build + "Natives");
        playBothWays(System.getProperty(build), "-Xverify:all");
    }

    @Test
    void worksWithDebiansBuild() throws Exception {
        useDebiansBuild();
        playBothWays(DEBIAN_LWJGL, "-Xverify:all");
    }

    @Test
    void worksInLwjglsDebugMode() throws Exception {
        playBothWays(LWJGL, "-Dorg.lwjgl.util.Debug=true");
    }

    @Test
    void jMonkeyEnginesFinalizersFreeNothingTwice() throws Exception {
        jvm(System.getProperty("engine"), AGENT, "game.EngineGame").prints(1, "1200 of 1200 chunks are right");
    }

    @Test
    void helloOpenCLHearsItsFiveCallbacks() throws Exception {
        useDebiansBuild();
        jvm(path(DEBIAN_LWJGL, "/usr/share/java/lwjgl_test.jar"), AGENT, "org.lwjgl.test.opencl.HelloOpenCL")
                .prints(0, "Clarion: ")
                .mentions("Native kernel done.")
                .mentions("Event callback status: CL_COMPLETE")
                .mentions("Sub Buffer destructed")
                .mentions("SECOND Buffer destructed")
                .mentions("FIRST Buffer destructed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jni", "ffm"})
    void addsNoWarningOnceNativeAccessIsGranted(String crossing) throws Exception {
        useNewestJava();
        String access = "--enable-native-access=ALL-UNNAMED";
        Run stock = unmodified(access, "game.StockGame").heardThroughStock();
        Run clarion = unmodified(access, AGENT, "-Dclarion.crossing=" + crossing, "game.InstallingGame");
        assertEquals(stock.linesWith("WARNING"), clarion.heardThroughClarion(1).gotMail(1).linesWith("WARNING"));
    }

    @Test
    void leavesAGameWithoutOpenCLAlone() throws Exception {
        Run stock = unmodified("game.QuietGame").prints(1, "LWJGL 2.");
        assertEquals(stock.output(), unmodified(AGENT, "game.QuietGame").output());
    }
}
