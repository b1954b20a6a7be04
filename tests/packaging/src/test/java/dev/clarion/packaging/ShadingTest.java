package dev.clarion.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The jar after a mod's build has taken it apart. */
class ShadingTest extends PlayersMachine {
    @Test
    void aCopyOfAnotherBuildInTheSameLoaderIsLeftAlone() throws Exception {
        Path other = gameFolder.resolve("other");
        try (FileSystem jar = FileSystems.newFileSystem(Paths.get(CLARION), (ClassLoader) null);
                Stream<Path> tree = Files.walk(jar.getPath("/"))) {
            for (Path file : tree.filter(Files::isRegularFile).toArray(Path[]::new)) {
                String name = file.toString().substring(1);
                String code = new String(Files.readAllBytes(file), ISO_8859_1).replace("dev/clarion", "old/clarion");
                // Where a later build keeps its files, and where the first release did.
                for (String folder : new String[] {"/000000000000/", "/"}) {
                    Path copy = other.resolve(name.replaceFirst("^dev", "old").replaceFirst("/[0-9a-f]{12}/", folder));
                    Files.createDirectories(copy.getParent());
                    Files.write(copy, (name.endsWith(".class") ? code : "another build's").getBytes(ISO_8859_1));
                }
            }
        }
        jvm(path(other, CLARION, LWJGL, GAMES), "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @Test
    void proGuardNeedsNoRuleToKeepAnything() throws Exception {
        Path rules = gameFolder.resolve("clarion.pro");
        try (FileSystem jar = FileSystems.newFileSystem(Paths.get(CLARION), (ClassLoader) null)) {
            Files.copy(jar.getPath("META-INF/proguard/clarion.pro"), rules);
        }
        String modules = Paths.get(java).getParent().resolveSibling("jmods") + "/";
        jvm(System.getProperty("proguard"), "proguard.ProGuard", "@" + rules, "-injars", path(GAMES, MODS, CLARION),
                "-outjars", "small.jar", "-libraryjars", path(LWJGL, modules + "java.base.jmod",
                        modules + "java.instrument.jmod", modules + "java.management.jmod"), "-dontnote",
                "-repackageclasses", "-allowaccessmodification", "-overloadaggressively", "-optimizationpasses", "2",
                "-keepclasseswithmembers class * { public static void main(java.lang.String[]); }").output();
        launch(MAIN, "child=" + path("small.jar", LWJGL), "run=mod.Asks", "run=game.InstallingGame", "run=mod.Asks")
                .heardThroughClarion(1).gotMail(1).mentions("OpenCL false").mentions("OpenCL true, OpenGL true");
    }
}
