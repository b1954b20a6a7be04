#!/usr/bin/env bash
# Runs the scripted-driver tests on Debian's arm64 JDK and LWJGL, under qemu. Arguments go to JUnit's console launcher.
set -euo pipefail
source gradle/scripts/tools.sh
source gradle/scripts/foreign.sh

root=$tools/debian-arm64
jvm=$root/usr/lib/jvm/java-17-openjdk-arm64

# Unpacks the packages in a folder, with package lists of its own, so that the machine's stay as they are.
unpack_arm64() {
  local state=$root.apt package link
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state")
  say "unpacking Debian's arm64 JDK and LWJGL in $root"
  rm -rf "$root" "$state"
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends openjdk-17-jre liblwjgl-java liblwjgl-java-jni
  for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
  find "$root" -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  # The tests start more JVMs through bin/java, which the kernel cannot run by itself. Nor can it run the helper
  # program that Java starts processes with by default.
  mv "$jvm/bin/java" "$jvm/bin/java.arm64"
  printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s" -Djdk.lang.Process.launchMechanism=FORK "$@"\n' \
    "$root" "$jvm/bin/java.arm64" >"$jvm/bin/java"
  chmod +x "$jvm/bin/java"
  rm -rf "$state"
  touch "$root/.complete"
}

need_packages qemu-user
[[ -e $root/.complete ]] || unpack_arm64
stage_for linux-aarch64
# Maven Central has no natives of LWJGL's for this platform.
cp "$root/usr/lib/jni/liblwjgl.so" "$stage/natives"
cp "$root/usr/share/java/lwjgl.jar" "$stage"/lib/lwjgl-*.jar
run_suite scripted "$stage/scripted" '' : "$jvm/bin/java" -- "$@"
