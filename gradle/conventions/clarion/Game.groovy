package clarion

import groovy.transform.CompileStatic
import org.gradle.api.Project
import org.gradle.api.Task
import org.gradle.api.file.FileCollection
import org.gradle.api.tasks.Sync
import org.gradle.process.CommandLineArgumentProvider
import org.gradle.process.JavaForkOptions

/** What it takes to run a game. A file collection here builds itself when it is an input of a task. */
@CompileStatic
class Game {
    /** The launcher of the JVM that -PtestJava=HOME picks, or of Gradle's own. */
    final String java
    final FileCollection clarionJar
    /** The folder with the scripted driver alone. */
    final FileCollection scriptedDriver
    /** The folder with LWJGL 2's native libraries. */
    final FileCollection lwjglNatives

    private final Project project

    Game(Project project, String lwjgl) {
        this.project = project
        String home = project.providers.gradleProperty('testJava').getOrElse(System.getProperty('java.home'))
        java = new File(home, Host.OS == 'windows' ? 'bin/java.exe' : 'bin/java').path
        clarionJar = resolve(project.dependencies.project(path: ':clarion'))
        scriptedDriver = resolve(project.dependencies.project(path: ':driver', configuration: 'folder'))
        lwjglNatives = unpackNatives('lwjglNatives', Host.OS, lwjgl)
    }

    FileCollection resolve(Object... notations) {
        def configuration = project.configurations.detachedConfiguration()
        notations.each { configuration.dependencies.add(project.dependencies.create(it)) }
        project.files(configuration)
    }

    /** Registers a task that unpacks the natives of one build of LWJGL 2, and returns their folder. */
    FileCollection unpackNatives(String taskName, String os, String lwjgl) {
        Project here = project
        def archive = resolve("${lwjgl.replace(':lwjgl:', ':lwjgl-platform:')}:natives-${os.replace('macos', 'osx')}")
        here.files(here.tasks.register(taskName, Sync) { Sync sync ->
            sync.from({ here.zipTree(archive.singleFile) })
            sync.into(here.layout.buildDirectory.dir(taskName))
        })
    }

    /** Gives a task's JVM an option that has a path in it. */
    static void pass(JavaForkOptions task, String before, FileCollection files, String after = '') {
        ((Task) task).inputs.files(files)
        task.jvmArgumentProviders.add({ [before + files.asPath + after] } as CommandLineArgumentProvider)
    }

    /** Makes a task run on {@link #java}, with LWJGL 2's natives. */
    void withLwjgl(JavaForkOptions task) {
        task.executable(java)
        pass(task, '-Dorg.lwjgl.librarypath=', lwjglNatives)
    }

    void withAgent(JavaForkOptions task, String options = '') {
        pass(task, '-javaagent:', clarionJar, options)
    }
}
