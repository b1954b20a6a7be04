#!/usr/bin/env bash
# Runs every linter and test, goes on after a failure, and ends with the totals.
set -uo pipefail
source gradle/scripts/tools.sh

need_rust
need_packages shellcheck liblwjgl-java liblwjgl-java-jni maven git

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0 failed_steps=()

# Prints "passed failed skipped" for each Rust test binary in the log, and for each JUnit report.
results() {
  sed -n 's/^test result: .* \([0-9]*\) passed; \([0-9]*\) failed; \([0-9]*\) ignored.*/\1 \2 \3/p' "$log"
  find tests -path '*/build/test-results/*' -name 'TEST-*.xml' -exec sed -n \
    's/^<testsuite .* tests="\([0-9]*\)" skipped="\([0-9]*\)" failures="\([0-9]*\)" errors="\([0-9]*\)".*/\1 \2 \3 \4/p' \
    {} + | awk '{ print $1 - $2 - $3 - $4, $3 + $4, $2 }'
}

# step NAME COMMAND...: a step that fails with no failed test, as a linter does, counts as one failure.
step() {
  local name=$1 status start=$SECONDS failed_before=$failed p f s
  shift
  echo "== $name"
  rm -rf tests/*/build/test-results
  "$@" 2>&1 | tee "$log"
  status=$?
  while read -r p f s; do ((passed += p, failed += f, skipped += s)); done < <(results)
  echo "== $name took $((SECONDS - start)) s"
  ((status == 0)) && return
  failed_steps+=("$name")
  ((failed > failed_before)) || ((++failed))
}

lint_workflows() {
  have actionlint || need_conda actionlint actionlint
  PATH=$PATH:$tools/actionlint/bin actionlint
}

# suite_on JDK TASK_OR_ARGUMENT...: the drivers differ only below the JVM, so check_all alone covers them all.
suite_on() {
  local home
  home=$(jdk_home "$1") && run_gradle --continue "-PtestJava=$home" "${@:2}"
}

check_all() {
  local jdk7 jdk17 jdk25
  jdk7=$(jdk_home 7) && jdk17=$(jdk_home 17) && jdk25=$(jdk_home 25) &&
    run_gradle --continue check -x :lwjgl3:oldest -x :lwjgl3:mesaOldest \
      "-Pjava7=$jdk7" "-PtestJava=$jdk17" "-PnewestJava=$jdk25"
}

step rustfmt cargo fmt --all --check
step clippy cargo clippy --locked --workspace --all-targets -- -D warnings
step shellcheck shellcheck -x dev .ci/run gradle/scripts/*.sh
step actionlint lint_workflows
step 'Rust tests' env OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd cargo test --workspace
step loom cargo test -p clarion-core --features loom --test loom
step 'Checkstyle, Javadoc, doc samples, packaging, and the suite on JDK 17' check_all
# Clarion takes a slower path under -Xcheck:jni, so one run is without it.
step 'the suite on JDK 8, unchecked' suite_on 8 -PcheckJni=false :suite:{scripted,mesa} :lwjgl3:{oldest,mesaOldest}
step 'the suite on JDK 25, through FFM' suite_on 25 -Pcrossing=ffm :suite:{pocl,mesa} :lwjgl3:{pocl,mesa} \
  :suite:scripted --tests '*.launch.*' --tests '*.ThreadOddityTest'
step 'callbacks on JDK 25, through JNI' suite_on 25 -Pcrossing=jni :suite:pocl --tests '*.CallbackKindsTest' \
  --tests '*.ExceptionTest' --tests '*.DriverThreadTest'

for name in "${failed_steps[@]}"; do echo "FAILED: $name"; done
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
