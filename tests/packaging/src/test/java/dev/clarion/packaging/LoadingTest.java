package dev.clarion.packaging;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where the native library is unpacked, and what happens when it cannot be. */
class LoadingTest extends PlayersMachine {
    private Path playAndNameLibrary() throws Exception {
        return unmodified(AGENT, "game.StockGame").heardThroughClarion(1).library();
    }

    /** Remounts folders for the games alone. Unlike permissions, that also binds root. */
    private void remount(String option, Path... folders) throws Exception {
        assumeTrue(new ProcessBuilder("unshare", "-rm", "true").start().waitFor() == 0, "no mount namespaces");
        for (Path folder : folders) {
            wrapper.addAll(Arrays.asList("unshare", "-rm", "sh", "-ec",
                    "mount --bind \"$0\" \"$0\"; mount -o remount,bind," + option + " \"$0\"; cd \"$PWD\"; exec \"$@\"",
                    folder.toString()));
        }
    }

    @Test
    void unpacksOnceIntoAPrivateFolder() throws Exception {
        Path library = playAndNameLibrary();
        assertTrue(library.startsWith(cache.resolve("clarion")), library::toString);
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(library.getParent())));
        FileTime longAgo = FileTime.fromMillis(1_000_000_000_000L);
        Files.setLastModifiedTime(library, longAgo);
        assertEquals(library, playAndNameLibrary());
        assertEquals(longAgo, Files.getLastModifiedTime(library));
    }

    @Test
    void replacesATruncatedCopy() throws Exception {
        Path library = playAndNameLibrary();
        byte[] whole = Files.readAllBytes(library);
        Files.write(library, Arrays.copyOf(whole, whole.length / 2));
        assertEquals(library, playAndNameLibrary());
        assertArrayEquals(whole, Files.readAllBytes(library));
    }

    @Test
    void avoidsACacheThatOthersCanWrite() throws Exception {
        playAndNameLibrary();
        Files.setPosixFilePermissions(cache.resolve("clarion"), PosixFilePermissions.fromString("rwxrwxrwx"));
        Path library = playAndNameLibrary();
        assertTrue(library.startsWith(temporary), library::toString);
    }

    @Test
    void servesGamesThatStartAtOnce() throws Exception {
        List<Run> games = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            games.add(unmodified(AGENT, "game.StockGame"));
        }
        for (Run game : games) {
            game.heardThroughClarion(1);
        }
        try (Stream<Path> tree = Files.walk(cache)) {
            List<Path> files = tree.filter(Files::isRegularFile).collect(Collectors.toList());
            assertEquals(Arrays.asList(playAndNameLibrary()), files);
        }
    }

    @Test
    void runsFromAReadOnlyGameFolder() throws Exception {
        Path jar = copy(CLARION, gameFolder.resolve("clarion.jar"));
        remount("ro", gameFolder);
        unmodified("-javaagent:" + jar, "game.StockGame").heardThroughClarion(1);
    }

    @Test
    void copesWithSpacesAndOtherScripts() throws Exception {
        Path jar = copy(CLARION, gameFolder.resolve("Jörg's 游戏 100%").resolve("clarion.jar"));
        cache = Files.createDirectory(home.resolve("Кэш и 缓存"));
        Path library = unmodified("-javaagent:" + jar, "game.StockGame").heardThroughClarion(1).library();
        assertTrue(library.startsWith(cache), library::toString);
        jvm(path(jar, LWJGL, GAMES), "game.InstallingGame").heardThroughClarion(1).gotMail(1);
    }

    @Test
    void unpacksWhereThePropertySays() throws Exception {
        Path chosen = home.resolve("chosen");
        Path library = unmodified(AGENT, "-Dclarion.cache=" + chosen, "game.StockGame").library();
        assertTrue(library.startsWith(chosen), library::toString);
    }

    @Test
    void loadsTheLibraryThatThePropertyNames() throws Exception {
        Path own = copy(playAndNameLibrary(), gameFolder.resolve("own-clarion.so"));
        Run game = unmodified(AGENT, "-Dclarion.library=" + own, "game.StockGame");
        assertEquals(own, game.heardThroughClarion(1).library());
    }

    @Test
    void leavesStockAloneWhenThatLibraryIsMissing() throws Exception {
        Path missing = gameFolder.resolve("missing.so");
        unmodified(AGENT, "-Dclarion.library=" + missing, "game.StockGame")
                .prints(1, "Clarion: ").mentions(missing.toString()).heardThroughStock();
    }

    @Test
    void movesOnFromANoexecCache() throws Exception {
        remount("noexec", cache);
        Path library = playAndNameLibrary();
        assertTrue(library.startsWith(temporary), library::toString);
    }

    @Test
    void listsWhatItTriedWhenEveryFolderIsNoexec() throws Exception {
        remount("noexec", cache, temporary);
        linked("game.InstallingGame").prints(1, "refused: ")
                .mentions(cache.toString()).mentions(temporary.toString()).mentions("noexec").heardThroughStock();
    }

    @Test
    void explainsItselfToA32BitJvm() throws Exception {
        unmodified(AGENT, "-Dos.arch=i386", "game.StockGame")
                .prints(1, "Clarion: ").mentions("64-bit").heardThroughStock();
    }
}
