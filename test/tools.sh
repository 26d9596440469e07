# The scripts beside this file source it, from the repository's root.

# Downloaded tools are kept outside the clone, in a folder for each version, so all checkouts share them.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/rehearsal

has() { command -v "$1" >/dev/null; }

# once FOLDER INSTALL... runs "INSTALL... FOLDER", unless that has succeeded before.
once() {
  local folder=$1
  shift
  [ ! -e "$folder/.installed" ] || return 0
  echo "Installing $folder." >&2
  rm -rf "$folder" && mkdir -p "$tools" && "$@" "$folder" >&2 && touch "$folder/.installed"
}

# from_conda PACKAGE... FOLDER installs from conda-forge. Python compiles the few modules that it uses as it loads them.
from_conda() {
  has micromamba && micromamba create -y -q --no-pyc --override-channels -c conda-forge -p "${!#}" "${@:1:$#-1}" >/dev/null
}

# from_npm PROJECT FOLDER installs the packages that a project lists, at the versions in its lock file if it has one.
from_npm() {
  local command=install
  [ ! -e "$1/package-lock.json" ] || command=ci
  mkdir "$2" && cp "$1"/package*.json "$2" && (cd "$2" && npm "$command" --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
}

# node_modules NAME installs the npm packages of test/NAME, and prints their folder.
node_modules() {
  local folder
  folder=$tools/npm-$1-$(cat "test/$1"/package*.json | cksum | cut -d' ' -f1)
  once "$folder" from_npm "test/$1" && echo "$folder/node_modules"
}

# node_test NAME FILE runs a test in test/NAME against REHEARSAL_BINARY, which it builds if that is not set.
# The test is copied to .tools/NAME, since an ES module finds packages only in the folders around it.
node_test() {
  local copy=$PWD/.tools/$1 packages
  packages=$(node_modules "$1")
  rm -rf "$copy"
  mkdir -p "$copy"
  cp "test/$1"/*.js "test/$1/package.json" "$copy"
  ln -s "$packages" "$copy/node_modules"
  if [ -z "${REHEARSAL_BINARY:-}" ]; then
    export REHEARSAL_BINARY=$copy/rehearsal
    go build -o "$REHEARSAL_BINARY" ./cmd/rehearsal
  fi
  node --test "$copy/$2"
}
