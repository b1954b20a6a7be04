# shellcheck shell=bash
# What wine.sh and qemu.sh share: the suite, on the scripted driver, in another platform's JVM.
stage=$PWD/tests/platforms/build/stage

# Fills $stage with the suite, and with the jar and the scripted driver for a platform.
stage_for() {
  gradle/scripts/cross.sh clarion "$1"
  gradle/scripts/cross.sh scripted-driver "$1"
  run_gradle -PnativeLibraries=target/cross/clarion :platforms:stage
  cp "target/cross/scripted-driver/$1"/* "$stage/natives"
}

# run_suite ROOT SEPARATOR JAVA... -- SELECTOR...: the JVM sees / as ROOT/, and has SEPARATOR in its class path.
run_suite() {
  local at=$1$stage separator=$2 java=() jar
  shift 2
  while [[ $1 != -- ]]; do java+=("$1") && shift; done
  shift
  (($#)) || set -- --select-package=dev.clarion.suite.{opencl,scripted,launch}
  jar=$at/lib/$(basename "$(clarion_jar)")
  cd "$stage" || exit
  "${java[@]}" "-javaagent:$jar" "-Dsuite.jar=$jar" -Dsuite.driver=scripted \
    "-Djava.library.path=$at/natives" "-Dorg.lwjgl.librarypath=$at/natives" \
    -Xcheck:jni -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput "-XX:LogFile=$at/vm.log" "-Dsuite.vmLog=$at/vm.log" \
    -cp "$at/classes$separator$at/lib/*" org.junit.platform.console.ConsoleLauncher execute \
    --disable-banner --disable-ansi-colors --details-theme=ascii --fail-if-no-tests "$@"
}
