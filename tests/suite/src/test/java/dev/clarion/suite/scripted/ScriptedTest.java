package dev.clarion.suite.scripted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Statistics;
import dev.clarion.driver.DriverObject;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.CheckedTest;
import dev.clarion.suite.rig.Rig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.lwjgl.opencl.CLContextCallback;

/** A test on the scripted driver. It also shows that each driver object is released, and none is used when dead. */
abstract class ScriptedTest extends CheckedTest {
    private final List<Integer> aliveBefore = alive();
    private final long deadUsesBefore = DriverObject.deadUses();
    private final List<Rig> rigs = new ArrayList<>();
    final Rig rig = newRig(null);
    final DriverThreads driver = DriverThreads.persistent(1);

    @AfterEach
    final void windUp() {
        driver.close();
        rigs.forEach(Rig::close);
        Setting.resetAll();
        DriverThreads.inline().runDeferred();
        DriverThreads.cancelAll();
        for (DriverObject kind : DriverObject.values()) {
            Await.until("each " + kind + " to be released", () -> kind.alive() <= aliveBefore.get(kind.ordinal()));
        }
        Await.until("each thread to be detached", () -> growth(Statistics::attachedThreads) <= 0);
        assertEquals(deadUsesBefore, DriverObject.deadUses(), "calls that named a destroyed object");
    }

    final Rig newRig(CLContextCallback onError) {
        rigs.add(new Rig(onError));
        return rigs.get(rigs.size() - 1);
    }

    final Rig rigOn(Pose pose) {
        pose.take();
        return newRig(null);
    }

    final void complete() {
        driver.complete();
        driver.await();
    }

    final void runDeferred() {
        driver.runDeferred();
        driver.await();
    }

    /** The text in UTF-8, with a terminator. */
    static byte[] terminated(String text) {
        return (text + '\0').getBytes(UTF_8);
    }

    private static List<Integer> alive() {
        return Arrays.stream(DriverObject.values()).map(DriverObject::alive).collect(toList());
    }
}
