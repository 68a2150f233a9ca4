# shellcheck shell=bash
# Gathers the licences of what a package bundles. Sourced from the repository's root, after deps.sh.

# copy_go_licences PROGRAM FOLDER takes those of Go, of each module that PROGRAM links, and of their fonts.
copy_go_licences() {
  local module folder file found
  install -Dm644 "$(go env GOROOT)/LICENSE" "$2/go/LICENSE"
  install -Dm644 packaging/fonts.txt "$2/fonts.txt"
  for module in $(go version -m "$1" | awk '$1 == "dep" { print $2 }'); do
    folder=$(go list -m -f '{{.Dir}}' "$module")
    found=
    while read -r file; do
      install -Dm644 "$folder/$file" "$2/$module/$file"
      found=yes
    done < <(find "$folder" \( -name testdata -o -name cmd \) -prune -o -type f ! -name '*.go' \
      \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name PATENTS -o -path '*/gofont/ttfs/README' \) -printf '%P\n')
    if [ -z "$found" ]; then
      say "$module has no licence file, so it can't be shipped."
      return 1
    fi
  done
}

# copy_debian_licence PACKAGE FOLDER takes a Debian package's, with the texts that it refers to.
copy_debian_licence() {
  local copyright=/usr/share/doc/$1/copyright text
  if [ ! -e "$copyright" ]; then
    say "$copyright is missing. If dpkg is set to leave out documents, allow them and reinstall $1."
    return 1
  fi
  install -Dm644 "$copyright" "$2/copyright"
  for text in /usr/share/common-licenses/*; do
    if grep -qF "$text" "$copyright"; then install -m644 "$text" "$2/"; fi
  done
}
