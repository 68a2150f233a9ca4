# shellcheck shell=bash
# Builds into build/. Sourced from the repository's root, after deps.sh.

build_physbed() {
  need_packages "${BUILD_PACKAGES[@]}"
  need_go
  [ -x build/physbed ] || say "Building physbed. The first build compiles Fyne and OpenGL, which takes several minutes."
  go build -o build/physbed .
}

build_demogame() {
  if [ -x build/demogame ] && [ -z "$(find examples/demogame -type f -newer build/demogame)" ]; then return; fi
  say "Building the demo game."
  local bullet
  read -ra bullet <<<"$(pkg-config --cflags --libs bullet | sed 's/-I/-isystem/g')"
  g++ -std=c++17 -O2 -Wall -Wextra -Werror examples/demogame/*.cpp -o build/demogame "${bullet[@]}"
}
