package dev.clarion.suite.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The engine's table of functions, read from its source, beside what an LWJGL can call. */
public final class FunctionTable {
    private static final Pattern ROW = Pattern.compile("\\b(cl\\w+)\\(([^)]*)\\) ->");

    /** Each function's arguments, as they are written. */
    private final Map<String, String> rows = new HashMap<>();

    public FunctionTable() throws IOException {
        Matcher row = ROW.matcher(new String(Files.readAllBytes(Paths.get(System.getProperty("suite.table"))), UTF_8));
        while (row.find()) rows.put(row.group(1), row.group(2));
    }

    public void assertHasAllOf(Class<?> capabilities) {
        // The game passes APPLE's loggers to the driver, and never calls them.
        List<String> callable = Stream.of(capabilities.getDeclaredFields()).map(Field::getName)
                .filter(name -> name.matches("cl(?!LogMessagesTo)[A-Z].*")).collect(toList());
        assertTrue(callable.size() > 80, "too few functions");
        for (String name : callable) {
            assertTrue(rows.containsKey(name), "the table lacks " + name);
            boolean hasQueue = rows.get(name).matches("(?s).*: (Queue|CommandBuffer)\\b.*");
            assertEquals(name.startsWith("clEnqueue"), hasQueue, "whether " + name + " counts as a command");
        }
    }

    /** For LWJGL 3's unchecked methods, which take the function's own arguments. Returns how many it has compared. */
    public int assertArgumentsAgreeWith(Class<?> owner) {
        int compared = 0;
        for (Method method : owner.getDeclaredMethods()) {
            String arguments = method.getName().startsWith("ncl") ? rows.get(method.getName().substring(1)) : null;
            // Drafts of command buffers differ, and LWJGL 3.2 forgets the last argument of a link.
            if (arguments != null && !method.getName().matches("nclCommand.*|nclLinkProgram")) {
                assertEquals(arguments.split(":", -1).length - 1, method.getParameterCount(), method.getName());
                compared++;
            }
        }
        return compared;
    }
}
