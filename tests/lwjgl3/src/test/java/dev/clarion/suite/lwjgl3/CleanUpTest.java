package dev.clarion.suite.lwjgl3;

import dev.clarion.suite.rig.CleanUpCases;

class CleanUpTest extends CleanUpCases {
    CleanUpTest() {
        super(new Calls());
    }
}
