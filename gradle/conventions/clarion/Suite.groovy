package clarion

import groovy.transform.CompileStatic
import java.time.Duration
import org.gradle.api.Action
import org.gradle.api.Project
import org.gradle.api.tasks.SourceSetContainer
import org.gradle.api.tasks.testing.Test
import org.gradle.process.JavaForkOptions

/** Runs a project's tests under the agent, on one driver after another. */
@CompileStatic
class Suite {
    /** The environment that selects each. OCL_ICD_VENDORS is an ICD file, a folder of them, or a library. */
    final Map<String, Map<String, String>> realDrivers = [:]

    final Project project
    final Game game

    Suite(Project project, Game game) {
        this.project = project
        this.game = game
        if (Host.IS_LINUX) {
            addDriver('pocl', '/etc/OpenCL/vendors/pocl.icd')
            addDriver('oclgrind', '/usr/lib/oclgrind/liboclgrind-rt-icd.so')
            addDriver('rusticl', '/etc/OpenCL/vendors/rusticl.icd', [LP_CL: '1', RUSTICL_ENABLE: 'llvmpipe'])
            addDriver('clover', '/etc/OpenCL/vendors/mesa.icd', [LP_CL: '1'])
        }
        String pocl7 = project.findProperty('pocl7')
        String intel = project.findProperty('intel')
        if (pocl7) addDriver('pocl7', pocl7 + '/etc/OpenCL/vendors')
        // Intel's runtime needs a newer C++ library than the one that Debian's JDK has loaded by then.
        if (intel) addDriver('intel', intel + '/etc/OpenCL/vendors', [LD_PRELOAD: intel + '/lib/libstdc++.so.6'])
    }

    /** Registers a test task, which `check` runs. */
    void add(String name, String driver, Action<Test> more) {
        def tests = project.extensions.getByType(SourceSetContainer).getByName('test')
        def run = project.tasks.register(name, Test) { Test task ->
            task.group = 'verification'
            task.description = "Runs the suite on $name."
            task.testClassesDirs = tests.output.classesDirs
            task.classpath = tests.runtimeClasspath
            // The tests mostly wait.
            task.maxParallelForks = 2
            task.timeout.set(Duration.ofMinutes(10))
            withClarion(task, driver)
            File vmLog = new File(task.temporaryDir, 'vm-%p.log')
            task.jvmArgs('-XX:+UnlockDiagnosticVMOptions', '-XX:+LogVMOutput', "-XX:LogFile=$vmLog",
                    '-XX:-DisplayVMOutput')
            task.systemProperty('suite.vmLog', vmLog)
            if (project.hasProperty('limitSeconds')) task.systemProperty('suite.limitSeconds', project.property('limitSeconds'))
            Game.pass(task, '-Dsuite.spy=', game.scriptedDriver, '/libOpenCL.so')
            Game.pass(task, '-Dsuite.table=', project.files("$project.rootDir/native/opencl/src/driver/table.rs"))
            // The optimising compiler would take much of such a short run.
            if (project.findProperty('checkJni') != 'false') task.jvmArgs('-Xcheck:jni', '-XX:TieredStopAtLevel=1')
            more.execute(task)
        }
        project.tasks.named('check') { it.dependsOn(run) }
    }

    void withClarion(JavaForkOptions task, String driver) {
        task.executable(game.java)
        game.withAgent(task)
        Game.pass(task, '-Dsuite.jar=', game.clarionJar)
        task.systemProperty('suite.driver', driver)
        if (driver == 'scripted') {
            Game.pass(task, '-Djava.library.path=', game.scriptedDriver)
        } else {
            task.environment(realDrivers[driver])
        }
        if (project.hasProperty('crossing')) task.systemProperty('clarion.crossing', project.property('crossing'))
        // New JDKs warn of LWJGL without the last two, and old ones do not know them.
        task.jvmArgs('-XX:+UseSerialGC', '-XX:+IgnoreUnrecognizedVMOptions', '--enable-native-access=ALL-UNNAMED',
                '--sun-misc-unsafe-memory-access=allow')
    }

    private void addDriver(String name, String vendors, Map<String, String> more = [:]) {
        realDrivers[name] = more + [OCL_ICD_VENDORS: vendors]
    }
}
