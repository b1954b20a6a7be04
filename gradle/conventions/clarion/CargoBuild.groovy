package clarion

import groovy.transform.CompileStatic
import javax.inject.Inject
import org.gradle.api.DefaultTask
import org.gradle.api.file.ConfigurableFileCollection
import org.gradle.api.provider.ListProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.*
import org.gradle.process.ExecOperations

/** Builds a package's cdylib for release. */
@CompileStatic
abstract class CargoBuild extends DefaultTask {
    private final File root = project.rootDir

    @Input abstract Property<String> getCargoPackage()
    /** The name of its lib target, where that is not the package's. */
    @Input abstract Property<String> getLibraryName()
    /** More arguments for Cargo. Such a build has a target folder of its own. */
    @Input abstract ListProperty<String> getArguments()
    @Input abstract Property<String> getCompilerVersion()
    @InputFiles abstract ConfigurableFileCollection getSources()
    @Inject abstract ExecOperations getProcesses()

    CargoBuild() {
        libraryName.convention(cargoPackage)
        compilerVersion.set(project.providers.exec { it.commandLine('rustc', '--version') }.standardOutput.asText)
        sources.from(project.fileTree(root)
                .include('Cargo.*', 'native/**', 'tests/*/Cargo.toml', 'tests/*/src/**/*.rs'))
    }

    @OutputFile
    File getLibrary() {
        new File(targetFolder(), "release/${System.mapLibraryName(libraryName.get())}")
    }

    @TaskAction
    void build() {
        List<String> command =
                ['cargo', 'build', '--release', '--package', cargoPackage.get(), '--target-dir', targetFolder().path]
        File folder = root
        processes.exec { it.commandLine(command + arguments.get()).workingDir(folder) }
    }

    File targetFolder() {
        new File(root, arguments.get().isEmpty() ? 'target' : 'target/' + name)
    }
}
