package dev.clarion.packaging;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** LWJGL and Clarion in the class loaders of launchers and mods. */
class LauncherTest extends PlayersMachine {
    private static final String MAIN = "launcher.Launcher";

    private Run launch(String... arguments) throws IOException {
        return jvm(System.getProperty("launcher"), arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"child=", "child-first="})
    void agentFindsLwjglInALaunchersLoader(String loader) throws Exception {
        launch(AGENT, MAIN, loader + path(LWJGL, GAMES), "run=game.StockGame", "run=game.MailboxGame")
                .heardThroughClarion(1).gotMail(1);
    }

    @Test
    void agentFindsTheLwjglThatAChildFirstLoaderHides() throws Exception {
        jvm(path(System.getProperty("launcher"), LWJGL), AGENT, MAIN,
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
        launch(AGENT, MAIN, game, "run=game.StockGame", "up", "natives=" + secondNatives, game, "run=game.StockGame")
                .heardThroughClarion(2);
    }

    @Test
    void modThatComesTooLateIsToldSo() throws Exception {
        launch(MAIN, "child=" + path(CLARION, LWJGL, GAMES), "run=game.StockGame", "run=game.InstallingGame")
                .prints(1, "refused: ").mentions("-javaagent").prints(2, "callback with status 0 on Thread-");
    }
}
