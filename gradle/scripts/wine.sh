#!/usr/bin/env bash
# Runs the scripted-driver tests on a Windows JDK under Wine. Arguments go to JUnit's console launcher.
set -euo pipefail
source gradle/scripts/tools.sh
source gradle/scripts/foreign.sh

need_packages wine wine64
need_conda jdk17-windows --platform win-64 openjdk=17
stage_for windows-x86_64

jdk=$tools/jdk17-windows
# Wine's own OpenCL.dll passes no callback through, so "n" makes it load the scripted driver.
export WINEPREFIX=$tools/wine WINEPATH=Z:$jdk WINEDLLOVERRIDES='opencl=n;mscoree,mshtml=' WINEDEBUG=-all
run_suite Z: ';' wine "$jdk/Library/lib/jvm/bin/java.exe" -- "$@"
