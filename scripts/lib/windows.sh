# shellcheck shell=bash
# Cross-builds for 64-bit Windows into build/windows/. Sourced from the repository's root, after deps.sh.

MINGW=x86_64-w64-mingw32
WINDOWS_BULLET="$CACHE/bullet-windows"

# windows_go ARGS runs the go command for Windows. What cgo needs comes through bullet.pc:
# a CGO_* variable would be in the cache key of every cgo package, Fyne's included.
windows_go() {
  GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$MINGW-gcc-posix CXX=$MINGW-g++-posix \
    PKG_CONFIG_LIBDIR="$WINDOWS_BULLET" PKG_CONFIG_PATH='' go "$@"
}

# windows_cxx ARGS compiles and links a program that may use Bullet and the SDK, and needs no DLL of mingw's.
windows_cxx() {
  $MINGW-g++-posix -std=c++17 -Wall -Wextra -Werror -isystem "$CACHE/bullet-source" -Isdk "$@" \
    -L"$WINDOWS_BULLET" -lbullet -lws2_32 -static
}

need_windows_tools() {
  need_packages g++-mingw-w64-x86-64-posix pkg-config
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

build_windows_physbed() {
  need_windows_tools
  [ -e build/windows/physbed.exe ] || say "Building physbed.exe. The first build compiles Fyne and OpenGL, which takes several minutes."
  windows_go build -o build/windows/physbed.exe .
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
