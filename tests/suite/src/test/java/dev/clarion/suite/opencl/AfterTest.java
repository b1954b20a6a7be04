package dev.clarion.suite.opencl;

import dev.clarion.suite.rig.AfterCases;

class AfterTest extends AfterCases {
    AfterTest() {
        super(new Calls());
    }
}
