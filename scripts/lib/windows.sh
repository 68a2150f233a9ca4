# shellcheck shell=bash
# Cross-builds for 64-bit Windows into build/windows/. Sourced from the repository's root, after deps.sh.

MINGW=x86_64-w64-mingw32
WINDOWS_BULLET="$CACHE/bullet-windows"

# windows_go ARGS runs the go command for Windows. Clang compiles the C, with mingw-w64's headers and
# libraries: GCC spends ten minutes looking through windows.h for spellings of cgo's trial names.
windows_go() {
  local runtime
  runtime=$(dirname "$($MINGW-g++-posix -print-libgcc-file-name)")
  GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CGO_CFLAGS=-O2 CC="clang --target=$MINGW -Qunused-arguments -L$runtime" CXX=$MINGW-g++-posix \
    PKG_CONFIG_LIBDIR="$WINDOWS_BULLET" PKG_CONFIG_PATH='' go "$@"
}

# windows_cxx ARGS compiles and links a program that may use Bullet and the SDK, and needs no DLL of mingw's.
windows_cxx() {
  $MINGW-g++-posix -std=c++17 -Wall -Wextra -Werror -isystem "$CACHE/bullet-source" -Isdk "$@" \
    -L"$WINDOWS_BULLET" -lbullet -lws2_32 -static
}

need_windows_tools() {
  need_packages g++-mingw-w64-x86-64-posix clang pkg-config
  need_go
  [ -e "$WINDOWS_BULLET/bullet.pc" ] || build_windows_bullet
}

build_windows_bullet() {
  local source="$CACHE/bullet-source"
  need_bullet_source
  if [ ! -d "$source" ]; then
    say "The Windows build needs Bullet's source. Copy the src folder of Bullet 3.24 to $source."
    return 1
  fi
  say "Building Bullet for Windows."
  rm -rf "$WINDOWS_BULLET"
  mkdir -p "$WINDOWS_BULLET"
  (
    cd "$WINDOWS_BULLET" || exit
    # Bullet has a file that includes all the others for each library but this one.
    printf '#include "%s"\n' "$source"/BulletSoftBody/{btSoftBody,btSoftRigid,btSoftSoft,btDefault,poly34}*.cpp >btSoftBodyAll.cpp
    printf '%s\0' btSoftBodyAll.cpp "$source"/bt{BulletDynamics,BulletCollision,LinearMath}All.cpp |
      xargs -0 -n 1 -P "$(nproc)" $MINGW-g++-posix -c -O2 -DNDEBUG -w -I"$source" -ffile-prefix-map="$source"=bullet &&
      $MINGW-ar rcs libbullet.a ./*.o && rm ./*.o btSoftBodyAll.cpp
  ) || return
  # Written last, since it marks a finished build.
  cat >"$WINDOWS_BULLET/bullet.pc" <<PC
Name: bullet
Description: Bullet for mingw-w64, in one static library
Version: 3.24
Libs: -L"$WINDOWS_BULLET" -lbullet -static
Cflags: -isystem "$source"
PC
}

# The icon, the manifest and the version, as an object for the linker.
build_windows_resources() {
  local folder=build/windows/resources version=${VERSION:-$(source_version)} size
  need_packages librsvg2-bin icoutils
  mkdir -p $folder
  for size in 16 24 32 48 64 256; do rsvg-convert -w $size assets/icon/physbed.svg -o $folder/$size.png; done
  icotool -c -o $folder/physbed.ico $folder/{16,24,32,48,64}.png --raw $folder/256.png
  printf '#define VERSION "%s"\n#define NUMBERS %s,0\n#include "physbed.rc"\n' "$version" "${version//./,}" |
    $MINGW-windres -I $folder -I packaging/windows -J rc -O coff -o $folder/physbed.o
}

# build_windows_physbed [PATH [LDFLAGS]] builds build/windows/physbed.exe, or PATH.
build_windows_physbed() {
  local program=${1:-build/windows/physbed.exe} resources
  need_windows_tools
  build_windows_resources
  # Go would not link again for a changed object, unless its name changes too.
  resources=build/windows/resources/$(cksum <build/windows/resources/physbed.o | cut -d' ' -f1).o
  mv build/windows/resources/physbed.o "$resources"
  [ -e "$program" ] || say "Building physbed.exe. The first build compiles Fyne and OpenGL, which takes several minutes."
  windows_go build -ldflags "-extldflags '\"$PWD/$resources\"' ${2:-}" -o "$program" .
}

# build_windows_demogame NAME [FLAGS] builds build/windows/NAME.exe. With -DDEMOGAME_SDK it streams.
build_windows_demogame() {
  local program=build/windows/$1.exe
  if [ -e "$program" ] && [ -z "$(find examples/demogame sdk -type f -newer "$program")" ]; then return; fi
  need_windows_tools
  say "Building $program."
  mkdir -p build/windows
  windows_cxx -O2 "${@:2}" examples/demogame/*.cpp -o "$program"
}
