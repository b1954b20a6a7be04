package dev.clarion.suite.opencl;

import dev.clarion.suite.rig.CleanUpCases;

class CleanUpTest extends CleanUpCases {
    CleanUpTest() {
        super(new Calls());
    }
}
