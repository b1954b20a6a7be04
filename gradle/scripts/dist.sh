#!/usr/bin/env bash
# Builds the jar with every platform's library, and checks it. Arguments are further Gradle tasks, run on that jar.
set -euo pipefail
source gradle/scripts/tools.sh

platforms=(linux-x86_64 linux-aarch64 windows-x86_64 macos-x86_64 macos-aarch64)
gradle/scripts/cross.sh clarion "${platforms[@]}"
run_gradle -PnativeLibraries=target/cross/clarion :clarion:jar "$@"
gradle/scripts/check-dist.sh "$(clarion_jar)" "${platforms[@]}"
