#!/usr/bin/env bash
# cross.sh PACKAGE PLATFORM...: builds a Cargo package's library into target/cross/PACKAGE/PLATFORM/, on Linux.
set -euo pipefail
source gradle/scripts/tools.sh

rust=1.94.0
need_packages gcc-mingw-w64-x86-64-win32 python3-venv
need_conda "rust-$rust" {rust,rust-src}=$rust \
  rust-std-{aarch64-unknown-linux-gnu,x86_64-apple-darwin,aarch64-apple-darwin}=$rust
if [[ ! -x $tools/zigbuild/bin/cargo-zigbuild ]]; then
  say "installing cargo-zigbuild in $tools/zigbuild"
  python3 -m venv "$tools/zigbuild"
  "$tools/zigbuild/bin/pip" install -q cargo-zigbuild==0.24.1 ziglang==0.17.1
fi
PATH=$tools/zigbuild/bin:$tools/rust-$rust/bin:$PATH
export CARGO_TARGET_DIR=$PWD/target/cross/cargo

# build CARGO_COMMAND TARGET ARGUMENT...
build() {
  local command=$1 target=$2 output=target/cross/$package/$platform library
  shift 2
  library=$(cargo "$command" --release --lib --package "$package" --target "$target" \
    --message-format json-render-diagnostics "$@" | grep '"cdylib"' | grep -oE '/[^"]*\.(so|dylib|dll)"' | tail -n 1)
  mkdir -p "$output"
  cp "${library%\"}" "$output"
}

# Zig's linker ignores the list of exports on macOS, so LLD links, against Zig's description of libSystem.
build_macos() {
  local sdk=$CARGO_TARGET_DIR/MacOSX.sdk name
  mkdir -p "$sdk/usr/lib"
  for name in System c m iconv; do
    # LLD does not know the name of this variant of arm64.
    sed 's/arm64e\.x1/arm64/g' "$tools"/zigbuild/lib/python*/site-packages/ziglang/lib/libc/darwin/libSystem.tbd \
      >"$sdk/usr/lib/lib$name.tbd"
  done
  SDKROOT=$sdk MACOSX_DEPLOYMENT_TARGET=$2 build build "$1" --config "target.$1.linker='rust-lld'" \
    --config "target.$1.rustflags=['-Clink-arg=-install_name', '-Clink-arg=@rpath/lib$package.dylib']"
}

package=$1
shift
for platform; do
  case $platform in
    linux-*) build zigbuild "${platform#*-}-unknown-linux-gnu.2.17" ;;
    macos-x86_64) build_macos x86_64-apple-darwin 10.13 ;;
    macos-aarch64) build_macos aarch64-apple-darwin 11.0 ;;
    # The win7 target does without bcryptprimitives.dll, which Windows 7 and Wine 8 lack. It has no prebuilt std.
    windows-x86_64) RUSTC_BOOTSTRAP=1 build build x86_64-win7-windows-gnu -Zbuild-std=std,panic_unwind ;;
    *) fail "unknown platform $platform" ;;
  esac
done
