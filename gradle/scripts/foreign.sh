# shellcheck shell=bash
# What wine.sh and qemu.sh share: the suite in another platform's JVM.
stage=$PWD/tests/platforms/build/stage

# Fills $stage with the suite, and with the jar and the scripted driver for a platform.
stage_for() {
  gradle/scripts/cross.sh clarion "$1"
  gradle/scripts/cross.sh scripted-driver "$1"
  run_gradle -PnativeLibraries=target/cross/clarion :platforms:stage
  cp -r "target/cross/scripted-driver/$1" "$stage/scripted"
}

# run_suite DRIVER FOLDER ROOT SEPARATOR JAVA... -- SELECTOR...: FOLDER has the OpenCL library. The JVM sees / as ROOT/,
# and has SEPARATOR in its class path.
run_suite() (
  local driver=$1 library=$3$2 at=$3$stage separator=$4 java=() jar
  shift 4
  while [[ $1 != -- ]]; do java+=("$1") && shift; done
  shift
  (($#)) || set -- --select-package=dev.clarion.suite.{opencl,scripted,launch}
  jar=$at/lib/$(basename "$(clarion_jar)")
  cd "$stage" || exit
  "${java[@]}" "-javaagent:$jar" "-Dsuite.jar=$jar" "-Dsuite.driver=$driver" \
    "-Djava.library.path=$library" "-Dorg.lwjgl.librarypath=$at/natives" \
    -Xcheck:jni -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput "-XX:LogFile=$at/vm.log" "-Dsuite.vmLog=$at/vm.log" \
    -cp "$at/classes$separator$at/lib/*" org.junit.platform.console.ConsoleLauncher execute \
    --disable-banner --disable-ansi-colors --details-theme=ascii --fail-if-no-tests "$@"
)
