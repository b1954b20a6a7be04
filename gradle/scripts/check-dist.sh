#!/usr/bin/env bash
# check-dist.sh JAR PLATFORM...: checks the jar's size, and what each library exports and asks of the system.
set -euo pipefail
source gradle/scripts/tools.sh
need_packages llvm unzip

jar=$1
shift
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
unzip -q "$jar" 'META-INF/clarion/*/native/*' -d "$unpacked"

at_most() { printf '%s\n' "$1" "$2" | sort -CV; }

for platform; do
  folder=$(echo "$unpacked"/META-INF/clarion/*/native/"$platform")
  case $platform in
    linux-*)
      exports=$(llvm-nm --dynamic --defined-only --format=just-symbols "$folder/libclarion.so")
      glibc=$(llvm-nm --dynamic "$folder/libclarion.so" | sed -n 's/.*@GLIBC_//p' | sort -V | tail -n 1)
      at_most "$glibc" 2.17 || fail "$platform needs glibc $glibc"
      needs="glibc $glibc"
      ;;
    macos-*)
      exports=$(llvm-objdump --macho --exports-trie "$folder/libclarion.dylib" | sed -n 's/^0x[0-9A-F]* *_//p')
      macos=$(llvm-objdump --macho --private-headers "$folder/libclarion.dylib" |
        awk '/LC_BUILD_VERSION|LC_VERSION_MIN/ { found = 1 } found == 1 && /minos|version/ { print $2; found = 2 }')
      at_most "$macos" 11.0 || fail "$platform needs macOS $macos"
      needs="macOS $macos"
      ;;
    windows-*)
      exports=$(llvm-readobj --coff-exports "$folder/clarion.dll" | sed -n 's/^ *Name: //p')
      needs=$(llvm-readobj --coff-imports "$folder/clarion.dll" | sed -n 's/^ *Name: //p' | sort -uf | xargs)
      [[ $needs != *lib*.dll* ]] || fail "$platform needs a library of MinGW's: $needs"
      ;;
  esac
  [[ $exports == JNI_OnLoad ]] || fail "$platform exports more or less than JNI_OnLoad: $(head <<<"$exports" | xargs)"
  echo "$platform: exports $exports, needs $needs"
done

bytes=$(wc -c <"$jar")
((bytes < 4000000)) || fail "$jar has $bytes bytes, which is 4 MB or more"
echo "$jar: $bytes bytes"
