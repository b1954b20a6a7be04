package dev.clarion.suite.lwjgl3;

import static dev.clarion.suite.lwjgl3.Raw.*;
import static java.util.Arrays.asList;
import static java.util.Collections.list;
import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL12.*;

import dev.clarion.Clarion;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Child;
import dev.clarion.suite.rig.Driver;
import dev.clarion.suite.rig.FunctionTable;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CLCapabilities;
import org.lwjgl.system.JNI;

/** Every command counts, also an extension's. */
class EveryCommandTest extends RawTest {
    @Test
    void theTableHasAllThatLwjglCanCall() throws Exception {
        FunctionTable table = new FunctionTable();
        table.assertHasAllOf(CLCapabilities.class);
        int compared = 0;
        File jar = new File(CLCapabilities.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (ZipFile classes = new ZipFile(jar)) {
            for (ZipEntry entry : list(classes.entries())) {
                if (!entry.getName().matches("org/lwjgl/opencl/\\w+\\.class")) continue;
                String name = entry.getName().replace(".class", "").replace('/', '.');
                compared += table.assertArgumentsAgreeWith(Class.forName(name, false, getClass().getClassLoader()));
            }
        }
        assertTrue(compared > 100, "compared " + compared);
    }

    @Test
    void anExtensionsCommandKeepsItsPlaceAndIsTraced(@TempDir Path folder) throws Exception {
        assumeTrue(Driver.is(Driver.SCRIPTED), "the extension is the scripted driver's");
        long function = CL.getFunctionProvider().getFunctionAddress("clEnqueueMigrateMemObjectEXT");
        Clarion.startTrace(folder.resolve("trace.json"));
        long before = raw.upload();
        PointerBuffer out = BufferUtils.createPointerBuffer(1);
        check(JNI.callPPJPPI(raw.queue, 0, 0L, 0L, 0, 0L, out.address(), function));
        long[] events = {before, out.get(0), raw.upload()};
        for (int index = events.length - 1; index >= 0; index--) {
            int place = index;
            mailbox.onEvent(events[index], (event, status) -> statuses.add(place));
            check(clReleaseEvent(events[index]));
        }
        check(clFinish(raw.queue));
        Await.drained(3, mailbox);
        Clarion.stopTrace();
        assertEquals(asList(0, 1, 2), statuses.soFar());
        Child.assertMentions(new String(Files.readAllBytes(folder.resolve("trace.json"))), "MigrateMemObjectEXT");
    }
}
