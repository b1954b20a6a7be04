package dev.clarion.boot;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** A folder that the native library is unpacked to once, and that no other user can plant one in. */
final class LibraryCache {
    private static final int WRITABLE_BY_OTHERS = 0022;
    private static final int STICKY = 01000;

    private final Path folder;

    LibraryCache(Platform platform, String path) throws IOException {
        Path wanted = Paths.get(path).toAbsolutePath();
        // On Windows, a user's application data and temporary folder are private from the start.
        boolean isPosix = !platform.system.equals("windows");
        if (!Files.isDirectory(wanted) && isPosix) {
            Files.createDirectories(wanted,
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else if (!isPosix && path.equals(MachineWideFolder.path())) {
            MachineWideFolder.makePrivate(wanted);
        } else if (!Files.isDirectory(wanted)) {
            Files.createDirectories(wanted);
        }
        folder = wanted.toRealPath();
        if (isPosix) {
            requirePrivate();
        }
    }

    /** The folders to try, best first. */
    static List<String> candidates(Platform platform) {
        List<String> folders = new ArrayList<>();
        String chosen = System.getProperty("clarion.cache", "");
        if (!chosen.trim().isEmpty()) {
            folders.add(Options.path(chosen));
            return folders;
        }
        boolean isWindows = platform.system.equals("windows");
        String caches = System.getenv(isWindows ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        if (caches == null || !new File(caches).isAbsolute()) {
            String usual = isWindows ? "AppData/Local" : platform.system.equals("macos") ? "Library/Caches" : ".cache";
            caches = new File(System.getProperty("user.home"), usual).getPath();
        }
        // A user without an account has the home "?".
        if (new File(caches).isAbsolute()) {
            folders.add(new File(caches, "clarion").getPath());
        }
        folders.add(new File(System.getProperty("java.io.tmpdir"), "clarion-" + System.getProperty("user.name"))
                .getPath());
        if (isWindows && MachineWideFolder.path() != null) {
            folders.add(MachineWideFolder.path());
        }
        return folders;
    }

    /** A whole copy of a resource of the jar, whose size and CRC-32 are {@code sum}. */
    Path unpack(String resource, String sum, int copy) throws IOException {
        Path file = folder.resolve(sum + "-" + copy + "-" + resource.substring(resource.lastIndexOf('/') + 1));
        if (isWhole(file, sum)) {
            return file;
        }
        // Renamed into place, so that a game which starts at the same time never sees half a file.
        Path draft = Files.createTempFile(folder, "unpacking", null);
        try {
            Files.write(draft, Resources.own(resource));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Windows will not replace a library that such a game has loaded already.
            if (!isWhole(file, sum)) {
                throw e;
            }
        } finally {
            Files.deleteIfExists(draft);
        }
        return file;
    }

    private static boolean isWhole(Path file, String sum) throws IOException {
        int dash = sum.indexOf('-');
        if (file.toFile().length() != Long.parseLong(sum.substring(0, dash))) {
            return false;
        }
        CRC32 crc = new CRC32();
        // Not Files.readAllBytes, whose thirty classes would be loaded at every start.
        try (InputStream in = new FileInputStream(file.toFile())) {
            crc.update(Resources.read(in));
        }
        return crc.getValue() == Long.parseLong(sum.substring(dash + 1), 16);
    }

    private void requirePrivate() throws IOException {
        for (Path step = folder; step != null; step = step.getParent()) {
            int mode = (Integer) Files.getAttribute(step, "unix:mode");
            // In a sticky parent such as /tmp, others cannot swap the folder for one of theirs.
            if ((mode & WRITABLE_BY_OTHERS) != 0 && (step == folder || (mode & STICKY) == 0)) {
                throw new IOException("other users can write to " + step);
            }
        }
        // Only the owner may write, so a user who can is the owner, or root.
        boolean isRoot = "root".equals(System.getProperty("user.name"));
        if (!Files.isWritable(folder) || isRoot && (Integer) Files.getAttribute(folder, "unix:uid") != 0) {
            throw new IOException("the folder is read-only or belongs to another user");
        }
    }
}
