package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** LWJGL and Clarion in the class loaders of launchers and mods. */
class LauncherTest extends PlayersMachine {
    @ParameterizedTest
    @ValueSource(strings = {"child=", "child-first="})
    void agentFindsLwjglInALaunchersLoader(String loader) throws Exception {
        launch(AGENT, MAIN, loader + path(LWJGL, GAMES), "run=game.StockGame", "run=game.MailboxGame")
                .heardThroughClarion(1).gotMail(1);
    }

    @Test
    void agentFindsTheLwjglThatAChildFirstLoaderHides() throws Exception {
        jvm(path(LAUNCHER, LWJGL), AGENT, MAIN,
                "child-first=" + path(LWJGL, GAMES), "run=game.StockGame").heardThroughClarion(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"child=", "child-first="})
    void agentSharesWithTheGamesOwnCopy(String loader) throws Exception {
        launch(AGENT, MAIN, loader + path(CLARION, LWJGL, GAMES), "run=game.StockGame", "run=game.InstallingGame")
                .heardThroughClarion(2).gotMail(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"child=", "child-first="})
    void modInstallsFromBelowLwjglsLoader(String loader) throws Exception {
        launch(MAIN, loader + LWJGL, loader + path(CLARION, GAMES), "run=game.InstallingGame")
                .heardThroughClarion(1).gotMail(1);
    }

    @Test
    void twoModsBringACopyEach() throws Exception {
        Path second = copy(CLARION, gameFolder.resolve("second.jar"));
        launch(MAIN, "child=" + LWJGL,
                "child=" + path(CLARION, GAMES), "run=game.InstallingGame", "up",
                "child=" + path(second, GAMES), "run=game.InstallingGame").heardThroughClarion(2).gotMail(2);
    }

    @Test
    void twoAgentsDoNoHarm() throws Exception {
        Path second = copy(CLARION, gameFolder.resolve("second.jar"));
        unmodified(AGENT, "-javaagent:" + second, "game.StockGame").heardThroughClarion(1);
    }

    @Test
    void agentServesTwoLwjgls() throws Exception {
        // A JVM gives a native library to one class loader only.
        Path secondNatives = copy(natives, gameFolder.resolve("natives"));
        String game = "child=" + path(LWJGL, GAMES);
        launch(AGENT + "=trace=t.json", MAIN, game, "run=game.StockGame", "up", "natives=" + secondNatives, game,
                "run=game.StockGame").heardThroughClarion(2);
        assertTrue(hasCommands("t.json") && hasCommands("t-2.json"));
    }

    @Test
    void agentPassesOverATwinLoaderThatIsThrownAway() throws Exception {
        String game = "child=" + path(LWJGL, GAMES);
        launch(AGENT + "=trace=t.json", MAIN, game, "load=game.MailboxGame", "load=org.lwjgl.opencl.CL10", "up",
                game, "run=game.MailboxGame", "run=game.StockGame").heardThroughClarion(1).gotMail(1);
        assertTrue(hasCommands("t.json"));
        assertFalse(Files.exists(gameFolder.resolve("t-2.json")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"game.InstallingGame", "game.StockGame"})
    void driversThreadsSeeTheModsOfALoaderWithoutAParent(String game) throws Exception {
        jvm(path(LAUNCHER, LWJGL), game.contains("Stock") ? AGENT : "-ea", MAIN, "wrapper=" + path(CLARION, GAMES),
                "run=" + game).heardThroughClarion(1).mentions("with the game's loader");
    }

    @Test
    void installingRacesTheGameAndChangesAllOrNothing() throws Exception {
        Run race = launch("launcher.Race", CLARION, LWJGL).mentions("installed").mentions("refused");
        race.prints(race.linesWith("InstallException").size(), "too late for OpenCL");
    }

    @Test
    void underTheAgentItWinsEveryRace() throws Exception {
        launch(AGENT, "launcher.Race", CLARION, LWJGL).mentions("installed").prints(0, "refused").prints(0, "Clarion:");
    }

    @Test
    void aModThatComesAfterADebugGroupGetsOpenGL() throws Exception {
        launch(MAIN, "child=" + path(CLARION, LWJGL, MODS), "load=org.lwjgl.opengl.GL43", "run=mod.Installs")
                .mentions("OpenCL true, OpenGL true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"game.InstallingGame", "game.StockGame"})
    void mixinsSurvive(String game) throws Exception {
        withMixins(game, "wrapped.json").heardThroughClarion(1)
                .mentions("the mixin saw clFinish").mentions("the mixin saw clEnqueueWriteBuffer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"game.InstallingGame", "game.StockGame"})
    void aMixinInAMethodThatClarionWouldReplaceKeepsTheGameOnStock(String game) throws Exception {
        withMixins(game, "replaced.json").heardThroughStock().mentions("the mixin saw clFinish")
                .prints(1, "another mod changes org.lwjgl.opencl.CL10.clReleaseMemObject");
    }

    @Test
    void aScriptLoaderHearsThatTheAgentWorks() throws Exception {
        String mod = "scripts=" + path(CLARION, MODS);
        jvm(path(LAUNCHER, LWJGL), MAIN, mod, "run=mod.Installs")
                .mentions("neither files nor reflection").mentions("-javaagent").mentions("OpenCL false");
        jvm(path(LAUNCHER, LWJGL), AGENT, MAIN, mod, "run=mod.Installs").prints(0, "refused").mentions("OpenCL true");
    }

    @Test
    void theJarCanBeAttachedToARunningGame() throws Exception {
        String game = "child=" + path(LWJGL, GAMES, MODS);
        launch("-Dagent=" + CLARION, MAIN, game, "run=game.QuietGame", "run=mod.Attaches", "run=game.StockGame")
                .heardThroughClarion(1);
        launch("-Dagent=" + CLARION, MAIN, game, "run=game.StockGame", "run=mod.Attaches", "run=game.StockGame",
                "run=mod.Asks").prints(1, "too late for OpenCL").prints(2, " on Thread-")
                .mentions("OpenCL false, OpenGL true");
    }

    private Run withMixins(String game, String mixins) throws Exception {
        return jvm(System.getProperty("mixin"), game.contains("Stock") ? AGENT : "-ea", "fabric.Knot",
                path(CLARION, LWJGL, GAMES), mixins, game);
    }

    private boolean hasCommands(String trace) throws Exception {
        return String.join("", Files.readAllLines(gameFolder.resolve(trace))).contains("WriteBuffer");
    }

    @Test
    void modThatComesTooLateIsToldSo() throws Exception {
        launch(MAIN, "child=" + path(CLARION, LWJGL, GAMES), "run=game.StockGame", "run=game.InstallingGame")
                .prints(1, "refused: ").mentions("-javaagent").prints(2, "callback with status 0 on Thread-");
    }
}
