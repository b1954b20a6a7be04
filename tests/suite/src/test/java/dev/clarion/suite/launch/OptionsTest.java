package dev.clarion.suite.launch;

import static dev.clarion.suite.rig.Child.assertMentions;
import static dev.clarion.suite.rig.Rig.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Clarion;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent's options, as people type them, work or give one message that names the cause. */
class OptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', value = {
        "trace=a.json diagnostics | a.json | true |",
        "trace=a.json;diagnostics; | a.json | true |",
        "Diagnostics errors TRACE = my trace | my trace | true |",
        "trace=no errors here.json, diagnostics=true | no errors here.json | true |",
        "trace='run,1',diagnostics | run,1 | true |",
        "trace=a,b.json,diagnostics=false | a,b.json | false |",
        "trace=a.json diagnostcs | a.json | false | diagnostcs",
        "trace=a.json:diagnostics | a.json | true |",
        "trace=a.json diagnostics errrors | a.json | true | errrors",
        "\"trace=a.json\",\"diagnostics\" | a.json | true |",
        "trace=a.json,trace=b.json | b.json | false |",
        "trace= diagnostics | | true | no file",
        "trace=out --errors | | false | quotes",
        "trace=run,1 | | false | run,1",
        "trace=no such folder/trace.json | | false | no such folder",
        "colour=blue,diagnostics | | true | colour",
        "trace= | | false | trace",
    })
    void areUnderstoodOrNamed(String options, String file, boolean diagnostics, String named) {
        String output = Child.withAgentOptions(options, Game.class).inFolder(folder).succeeds();
        assertArrayEquals(file == null ? new String[0] : new String[] {file}, folder.toFile().list());
        assertMentions(output, "diagnostics: " + diagnostics);
        String ofSummary = "Clarion: (platform|alive) .*";
        long complaints = Child.messages(output).stream().filter(line -> !line.matches(ofSummary)).count();
        assertEquals(named == null ? 0 : 1, complaints, output);
        if (named != null) assertMentions(Child.messages(output).get(0), named);
    }

    static final class Game {
        public static void main(String[] arguments) {
            Rig rig = new Rig();
            check(clSetUserEventStatus(listen(rig.userEvent(), () -> { }), CL_COMPLETE));
            System.out.println("diagnostics: " + Clarion.statistics().handlerNanos(50).isPresent());
        }
    }
}
