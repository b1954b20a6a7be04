package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** JVMs that are old, trimmed, guarded, or started from an archive of classes. */
class RuntimeTest extends PlayersMachine {
    @Test
    void onJava7TheAgentSaysOneLineAndTheProgramRuns() throws Exception {
        assumeFalse(System.getProperty("java7").isEmpty(), "-Pjava7 names no JDK 7");
        java = System.getProperty("java7") + "/bin/java";
        Path source = Files.write(gameFolder.resolve("Old.java"), Collections.singleton(
                "class Old { public static void main(String[] all) { System.out.println(\"playing\"); } }"));
        start(new ProcessBuilder(java + "c", source.toString())).output();
        Run game = jvm(".", AGENT, "Old").mentions("it needs Java 8 or later").mentions("playing");
        assertEquals(2, game.output().size());
    }

    @Test
    void installsWithoutTheModuleForAgents() throws Exception {
        linked("--limit-modules=java.desktop,jdk.unsupported", "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @Test
    void installsOnTheModulePath() throws Exception {
        jvm("", "--module-path=" + path(CLARION, LWJGL, jar("game.jar", GAMES)),
                "--add-modules=java.desktop,jdk.unsupported", "-m", "game/game.InstallingGame")
                .heardThroughClarion(1).gotMail(1);
    }

    @Test
    void installsOverAnArchiveOfAStockRun() throws Exception {
        String classPath = path(CLARION, LWJGL, jar("game.jar", GAMES));
        jvm(classPath, "-XX:ArchiveClassesAtExit=archive", "game.StockGame").heardThroughStock();
        installsWithArchive(classPath, "-XX:SharedArchiveFile=archive");
        jvm(classPath, "-XX:SharedArchiveFile=archive", AGENT, "game.StockGame").heardThroughClarion(1);
    }

    @Test
    void installsOverAnAotCacheUnlessThatLoadsStockClassesAhead() throws Exception {
        useNewestJava();
        String classPath = path(CLARION, LWJGL, jar("game.jar", GAMES));
        jvm(classPath, "-XX:AOTCacheOutput=cache", "game.StockGame").heardThroughStock();
        jvm(classPath, "-XX:AOTCache=cache", AGENT, "game.StockGame").heardThroughClarion(1);
        jvm(classPath, "-XX:AOTCache=cache", "game.InstallingGame").heardThroughStock().mentions("make it again");
        jvm(classPath, "-XX:AOTCacheOutput=cache", "game.InstallingGame").heardThroughClarion(1);
        installsWithArchive(classPath, "-XX:AOTCache=cache");
    }

    private void installsWithArchive(String classPath, String option) throws Exception {
        jvm(classPath, option, "-Xlog:class+load:file=loads", "game.InstallingGame").heardThroughClarion(1).gotMail(1);
        assertTrue(Files.readAllLines(gameFolder.resolve("loads")).stream()
                .anyMatch(line -> line.contains("org.lwjgl.PointerBuffer source: shared objects file")));
    }

    @Test
    void aSecurityManagerIsNamed() throws Exception {
        String classPath = path(CLARION, LWJGL, MODS);
        jvm(classPath, "-Djava.security.manager", "mod.Installs")
                .mentions("the security manager forbids").mentions("AllPermission").mentions("OpenCL false");
    }

    @Test
    void askingInstallsNothing() throws Exception {
        jvm(path(LWJGL, MODS), AGENT, "mod.Asks").mentions("OpenCL true, OpenGL true");
        jvm(path(CLARION, LWJGL, MODS), "mod.Asks").mentions("OpenCL false, OpenGL false");
        assertEquals(0, cache.toFile().list().length);
    }
}
