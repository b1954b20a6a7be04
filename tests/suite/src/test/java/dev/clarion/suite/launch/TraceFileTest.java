package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Handlers.*;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;

import dev.clarion.Clarion;
import dev.clarion.Kind;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Exit;
import dev.clarion.suite.rig.Markers;
import dev.clarion.suite.rig.Rig;
import dev.clarion.suite.rig.StormyGame;
import dev.clarion.suite.rig.Threads;
import dev.clarion.suite.rig.Trace;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opencl.CLEvent;
import org.lwjgl.opencl.CLEventCallback;

/** The agent's trace is a valid file however the game ends. */
class TraceFileTest {
    private static final int CALLBACKS = 100;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"SYSTEM_EXIT", "RETURN"})
    void isCompleteAfterAnOrderlyExit(Exit exit) throws IOException {
        Path file = Files.createDirectory(folder.resolve("my games")).resolve("a = b.json");
        Child.withAgentOptions("diagnostics,trace=" + file, Game.class, CALLBACKS, exit).endsWith(exit.status);
        assertComplete(new Trace(file));
    }

    @Test
    void isValidAfterHalt() throws IOException {
        Path file = folder.resolve("trace.json");
        Child.withAgentOptions("trace=" + file, Game.class, CALLBACKS, Exit.HALT).endsWith(Exit.HALT.status);
        assertTrue(new Trace(file).callbackNames().size() <= CALLBACKS);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void isCompleteAfterCtrlC() throws IOException {
        Path file = folder.resolve("trace.json");
        Child.withAgentOptions("trace=" + file, Interrupted.class).endsByCtrlC();
        assertComplete(new Trace(file));
    }

    @Test
    void isValidAfterAnExitUnderLoad() throws IOException {
        Path file = folder.resolve("trace.json");
        Child.withAgentOptions("trace=" + file, StormyGame.class, Exit.SYSTEM_EXIT).endsWith(Exit.SYSTEM_EXIT.status);
        assertFalse(new Trace(file).callbackNames().isEmpty());
    }

    private Path namedPipe(String name) throws Exception {
        Path pipe = folder.resolve(name);
        assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
        return pipe;
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void countsWhatItDropsAndNeverBlocksTheDriver() throws Exception {
        Path pipe = namedPipe("slow disk");
        Path copy = folder.resolve("trace.json");
        Child.withAgent(StalledDisk.class, pipe, copy).succeeds();
        Trace trace = new Trace(copy);
        int recorded = trace.callbackNames().size();
        assertTrue(recorded < StalledDisk.MESSAGES && recorded + trace.dropped() >= StalledDisk.MESSAGES);
        assertTrue(trace.events("C").stream().anyMatch(it -> it.get("name").asText().equals("dropped records")));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theAgentWritesOneDocumentIntoAPipe() throws Exception {
        Path pipe = namedPipe("pipe");
        Path copy = folder.resolve("trace.json");
        Process reader = new ProcessBuilder("cat", pipe.toString()).redirectOutput(copy.toFile()).start();
        Child.withAgentOptions("trace=" + pipe, Game.class, CALLBACKS, Exit.RETURN).succeeds();
        assertEquals(0, reader.waitFor());
        assertComplete(new Trace(copy));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriteThatFailsIsReportedAtOnceAndLeavesAFileThatLoads() throws IOException {
        Path file = folder.resolve("trace.json");
        String output = Child.withAgentOptions("trace=" + file, FillsTheDisk.class).withFilesUpTo(3 << 20).succeeds();
        assertEquals(1, Child.messages(output).size(), output);
        assertMentions(output.substring(0, output.indexOf("the game goes on")), file.toString());
        assertTrue(new Trace(file).events("X").size() > 1000);
    }

    private static void assertComplete(Trace trace) {
        assertEquals(nCopies(CALLBACKS, Handler.class.getName()), trace.callbackNames());
        assertEquals(0, trace.dropped());
    }

    static final class Handler extends CLEventCallback {
        @Override
        protected void handleMessage(CLEvent event, int status) {
            assertEquals(CL_COMPLETE, status);
        }
    }

    static final class Game {
        public static void main(String[] arguments) {
            play(Integer.parseInt(arguments[0]));
            Exit.valueOf(arguments[1]).take();
        }

        static void play(int callbacks) {
            Markers.listenTo(new Rig().queue, callbacks, new Handler());
            try (DriverThreads threads = DriverThreads.fresh(4)) {
                threads.complete();
            }
            assertEquals(callbacks, Clarion.statistics().delivered(Kind.EVENT));
        }
    }

    static final class FillsTheDisk {
        public static void main(String[] arguments) {
            Game.play(20_000);
            Await.until("the writer to give up", () -> Stream.of(new File("/proc/self/task").listFiles())
                    .noneMatch(FillsTheDisk::isWriter));
            System.out.println("the game goes on");
        }

        private static boolean isWriter(File task) {
            try {
                return Files.readAllLines(task.toPath().resolve("comm")).contains("Clarion trace");
            } catch (IOException ended) {
                return false;
            }
        }
    }

    static final class Interrupted {
        public static void main(String[] arguments) throws IOException {
            Game.play(CALLBACKS);
            Child.pressCtrlC();
        }
    }

    /** Traces into a pipe that nobody reads until all callbacks have run. */
    static final class StalledDisk {
        static final int MESSAGES = 400_000;

        public static void main(String[] arguments) throws Exception {
            CountDownLatch heard = new CountDownLatch(MESSAGES);
            Future<Long> reader = Threads.start(() -> {
                try (InputStream pipe = Files.newInputStream(Paths.get(arguments[0]))) {
                    heard.await();
                    return Files.copy(pipe, Paths.get(arguments[1]));
                }
            });
            Clarion.startTrace(Paths.get(arguments[0]));
            Rig rig = new Rig(onError(text -> heard.countDown()));
            try (DriverThreads thread = DriverThreads.persistent(1)) {
                thread.reportError(rig.context.getPointer(), new byte[1], MESSAGES);
            }
            Clarion.stopTrace();
            Await.result(reader);
        }
    }
}
