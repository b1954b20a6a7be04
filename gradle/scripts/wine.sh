#!/usr/bin/env bash
# Runs the suite on a Windows JDK under Wine: on the scripted driver, and on Intel's. Arguments go to JUnit's console
# launcher.
set -euo pipefail
source gradle/scripts/tools.sh
source gradle/scripts/foreign.sh

# Intel's wheels have its CPU runtime and Khronos's loader.
intel=$tools/intel-windows
need_intel() {
  [[ -e $intel/.complete ]] && return
  need_packages python3-pip unzip
  say "installing Intel's runtime for Windows in $intel"
  local wheel
  python3 -m pip download -q --platform win_amd64 --only-binary=:all: -d "$intel" intel-opencl-rt
  for wheel in "$intel"/*.whl; do
    [[ $wheel == *_lic_* ]] || unzip -qjo "$wheel" '*/Library/bin/*' -d "$intel"
    rm "$wheel"
  done
  touch "$intel/.complete"
}

need_packages wine wine64
need_conda jdk17-windows --platform win-64 openjdk=17
need_intel
stage_for windows-x86_64

jdk=$tools/jdk17-windows
java=(wine "$jdk/Library/lib/jvm/bin/java.exe")
# Wine's own OpenCL.dll passes no callback through, so "n" makes it load the one on the library path.
export WINEPREFIX=$tools/wine WINEDLLOVERRIDES='opencl=n;mscoree,mshtml=' WINEDEBUG=-all LC_ALL=C.UTF-8
WINEPATH=Z:$jdk run_suite scripted "$stage/scripted" Z: ';' "${java[@]}" -- "$@"

# The loader takes no environment variable under Wine.
wine reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v "Z:${intel//\//\\}\\intelocl64.dll" /t REG_DWORD /d 0 /f
(($#)) || set -- --select-package=dev.clarion.suite.opencl
WINEPATH="Z:$jdk;Z:$intel" run_suite intel "$intel" Z: ';' "${java[@]}" -- "$@"
