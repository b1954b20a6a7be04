package dev.clarion.suite.lwjgl3;

import dev.clarion.suite.rig.AfterCases;

class AfterTest extends AfterCases {
    AfterTest() {
        super(new Calls());
    }
}
