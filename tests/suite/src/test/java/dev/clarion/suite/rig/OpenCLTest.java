package dev.clarion.suite.rig;

import org.junit.jupiter.api.AfterEach;

/** A test with a context of its own. */
public abstract class OpenCLTest extends CheckedTest {
    protected final Rig rig = new Rig();

    @AfterEach
    final void releaseContext() {
        rig.close();
    }
}
