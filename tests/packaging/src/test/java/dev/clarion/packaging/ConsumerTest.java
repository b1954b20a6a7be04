package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** Builds the game of tests/consumer outside the checkout, in each way of depending on Clarion, and plays it. */
class ConsumerTest extends PlayersMachine {
    private static final String VERSION = System.getProperty("version");
    private static final Path CHECKOUT = Paths.get(System.getProperty("checkout"));
    private static final Path REPOSITORY = Paths.get(System.getProperty("repository"));

    private void layOutGame(String... files) throws IOException {
        Path consumer = CHECKOUT.resolve("tests/consumer");
        copy(consumer.resolve("src"), gameFolder.resolve("src"));
        for (String file : files) {
            copy(consumer.resolve(file), gameFolder.resolve(Paths.get(file).getFileName()));
        }
    }

    private void run(String... command) throws Exception {
        ProcessBuilder tool = new ProcessBuilder(command);
        // A build from source starts from nothing, and most of its time would go into optimizing.
        tool.environment().put("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        tool.environment().put("CARGO_PROFILE_RELEASE_LTO", "off");
        start(tool).output();
    }

    private void buildWithGradleAndPlay(Path repository, String version) throws Exception {
        run(System.getProperty("gradle"), "--no-daemon", "installDist",
                "-PclarionRepository=" + repository.toUri(), version);
        jvm("build/install/game/lib/*", "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @Test
    void gradleFromAMavenRepository() throws Exception {
        layOutGame("gradle/build.gradle", "gradle/settings.gradle");
        buildWithGradleAndPlay(REPOSITORY, "-PclarionVersion=" + VERSION);
    }

    @Test
    void aGameWithOnlyLwjgl3() throws Exception {
        copy(CHECKOUT.resolve("tests/consumer/lwjgl3"), gameFolder);
        copy(CHECKOUT.resolve("tests/consumer/gradle/settings.gradle"), gameFolder.resolve("settings.gradle"));
        run(System.getProperty("gradle"), "--no-daemon", "installDist",
                "-PclarionRepository=" + REPOSITORY.toUri(), "-PclarionVersion=" + VERSION);
        Path lib = gameFolder.resolve("build/install/game/lib");
        jvm(lib + "/*", "game.HandleGame").gotMail(1).prints(0, "Clarion: ");
        jvm("", "--module-path=" + lib, "--add-modules=ALL-MODULE-PATH", "-m", "game/game.HandleGame").gotMail(1);
        Files.delete(lib.resolve("clarion-" + VERSION + ".jar"));
        launch(AGENT, MAIN, "child=" + path((Object[]) lib.toFile().listFiles()), "run=game.HandleGame")
                .gotMail(1).prints(0, "Clarion: ");
    }

    @Test
    void gradleFromAGitUrl() throws Exception {
        // The working tree, not its last commit, is what is under test.
        Path repository = home.resolve("clarion");
        run("sh", "-ec", "git init -qb main \"$0\"; cd \"$0\"; git --work-tree=\"$1\" add --all; "
                + "git -c user.name=Test -c user.email=test@example.org commit -qm Snapshot",
                repository.toString(), CHECKOUT.toString());
        layOutGame("gradle/build.gradle", "git/settings.gradle");
        buildWithGradleAndPlay(repository, "-PclarionBranch=main");
    }

    @Test
    void mavenIntoAShadedJar() throws Exception {
        layOutGame("maven/pom.xml");
        // Maven would go on using the first jar that it saw of this version.
        Path mavenCache = Paths.get(System.getProperty("mavenCache"));
        run("rm", "-rf", mavenCache.resolve("dev/clarion").toString());
        run("mvn", "--batch-mode", "package", "-Dmaven.repo.local=" + mavenCache,
                "-DclarionRepository=" + REPOSITORY.toUri(), "-DclarionVersion=" + VERSION);
        Path shaded = gameFolder.resolve("target/game-1.jar");
        try (JarFile jar = new JarFile(shaded.toFile())) {
            assertNotNull(jar.getEntry("game/shaded/Mailbox.class"));
            assertNull(jar.getEntry("dev/clarion/Mailbox.class"));
        }
        jvm(path(shaded, LWJGL), "game.InstallingGame").heardThroughClarion(1).gotMail(1);
        jvm(path(shaded, LWJGL), AGENT, "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @Test
    void publishesSourcesJavadocAndAModuleNameButNoDependency() throws Exception {
        String stem = REPOSITORY + "/dev/clarion/clarion/" + VERSION + "/clarion-" + VERSION;
        assertFalse(Files.readAllLines(Paths.get(stem + ".pom")).toString().contains("<dependency>"));
        try (JarFile jar = new JarFile(stem + ".jar");
                JarFile sources = new JarFile(stem + "-sources.jar");
                JarFile javadoc = new JarFile(stem + "-javadoc.jar")) {
            assertEquals("dev.clarion", jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"));
            assertNotNull(sources.getEntry("dev/clarion/Mailbox.java"));
            assertNotNull(javadoc.getEntry("dev/clarion/Mailbox.html"));
        }
    }
}
