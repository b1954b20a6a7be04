package clarion

import groovy.transform.CompileStatic

/** The machine that builds, named as the jar's folders name it. */
@CompileStatic
final class Host {
    private static final String NAME = System.getProperty('os.name').toLowerCase(Locale.ROOT)

    static final String OS = NAME.startsWith('windows') ? 'windows' : NAME.startsWith('mac') ? 'macos' : 'linux'
    static final String PLATFORM = "$OS-${System.getProperty('os.arch').replace('amd64', 'x86_64')}"
    static final boolean IS_LINUX = OS == 'linux'
}
