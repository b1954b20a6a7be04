# shellcheck shell=bash
# Finds the tools that ./dev needs, and provides those that are missing. Sourced from the repository's root.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/clarion-tools

have() { command -v "$1" >/dev/null; }
say() { echo "dev: $*" >&2; }
fail() { say "$@" && exit 1; }

# Installs whichever of these Debian packages are missing.
need_packages() {
  if ! have apt-get; then
    say "assuming that this system has its counterparts of the Debian packages $*"
    return
  fi
  local package answer missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  if ((${#sudo[@]})) && [[ -t 0 ]]; then
    read -rp "dev: run sudo apt-get for that? [y/N] " answer
    [[ $answer == [yY]* ]] || fail "install ${missing[*]}, and run this again"
  fi
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}" >&2 ||
    fail "could not install ${missing[*]}"
}

# need_conda FOLDER ARGUMENT...: makes $tools/FOLDER from conda-forge, unless it is there.
need_conda() {
  local prefix=$tools/$1
  shift
  [[ -e $prefix/.complete ]] && return
  have micromamba || fail "this needs $* from conda-forge; install micromamba (https://mamba.readthedocs.io)"
  say "installing $* in $prefix"
  rm -rf "$prefix"
  micromamba create -qy -c conda-forge -p "$prefix" "$@" >&2 || fail "could not install $*"
  touch "$prefix/.complete"
}

need_rust() {
  have cargo || fail "Rust is missing; install it from https://rustup.rs"
  have cc || need_packages gcc libc6-dev
}

# An OpenCL driver, and the X libraries that LWJGL links against even without a window.
need_opencl() {
  need_packages pocl-opencl-icd ocl-icd-opencl-dev libxcursor1 libxrandr2 libxxf86vm1 libxi6 libxtst6 libxrender1
}

need_test_drivers() {
  need_opencl
  need_packages oclgrind mesa-opencl-icd xvfb xauth x11-xserver-utils libgl1-mesa-dri libglx-mesa0 libgl1
}

# Runs the wrapper's version of Gradle. With micromamba it comes from conda-forge, which also works behind a
# firewall that lets only package registries through.
run_gradle() {
  need_rust
  have javac || [[ -n ${JAVA_HOME:-} ]] || need_packages default-jdk
  local gradle=./gradlew version
  if have micromamba; then
    version=$(sed -n 's/^distributionUrl=.*gradle-\(.*\)-bin.zip/\1/p' gradle/wrapper/gradle-wrapper.properties)
    need_conda "gradle-$version" --no-deps "gradle=$version"
    gradle=$tools/gradle-$version/bin/gradle
  fi
  "$gradle" "$@"
}

# Prints the home of a JDK of this major version: $JDK<version>, the system's, or conda-forge's.
jdk_home() {
  local named=JDK$1 release
  [[ -n ${!named:-} ]] && echo "${!named}" && return
  for release in /usr/lib/jvm/*/release; do
    grep -qsE "^JAVA_VERSION=\"(1\.)?$1[.\"]" "$release" && dirname "$release" && return
  done
  need_conda "jdk$1" "openjdk=$1"
  dirname "$(dirname "$(realpath "$tools/jdk$1/bin/java")")"
}

clarion_jar() { echo "java/build/libs/clarion-$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml).jar"; }
