package dev.clarion.boot;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.Collections;

/**
 * A user's folder on Windows that does not have the user's name in its path. Java cannot load a library from a path
 * with letters outside the ANSI code page (JDK-8195129). All users can write beside this folder.
 */
final class MachineWideFolder {
    private MachineWideFolder() {
    }

    /** Null if Windows names no place for it. */
    static String path() {
        String data = System.getenv("ProgramData");
        String user = Integer.toHexString(System.getProperty("user.name", "").hashCode());
        return data == null ? null : new File(data, "clarion-" + user).getPath();
    }

    /** Creates it if need be, and shuts the others out. Refuses it if one of them has had a hand in it. */
    static void makePrivate(Path folder) throws IOException {
        // Java has no name for the current user that also holds in a domain, or under elevation.
        Path probe = Files.createTempFile("clarion", null);
        UserPrincipal user = Files.getOwner(probe);
        Files.delete(probe);

        Files.createDirectories(folder);
        requireOwner(folder, user);
        AclEntry all = AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPrincipal(user)
                .setPermissions(AclEntryPermission.values())
                .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT).build();
        Files.getFileAttributeView(folder, AclFileAttributeView.class).setAcl(Collections.singletonList(all));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.dll")) {
            for (Path file : files) {
                requireOwner(file, user);
            }
        }
    }

    private static void requireOwner(Path path, UserPrincipal user) throws IOException {
        if (!Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(user)) {
            throw new IOException(path + " belongs to another user");
        }
    }
}
