# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root.

build_packages=(
  cmake g++ meson ninja-build pkg-config python3
  doctest-dev libbenchmark-dev libboost-dev libcli11-dev libcsv-dev libfmt-dev libutfcpp-dev
  libflatbuffers-dev libmimalloc-dev libprotozero-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev
)

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs your system's: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    if ! dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then return; fi

  echo "Missing packages, now being installed: ${missing[*]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends)
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" update
  "${apt[@]}" install "${missing[@]}" >/dev/null
}

# Gets the build folder ready, with any Meson options that follow its name.
configure() {
  local folder=$1
  shift
  install_packages "${build_packages[@]}"
  if [[ ! -f $folder/build.ninja ]]; then
    meson setup "$folder" "$@"
  elif (($# > 0)); then
    meson configure "$folder" "$@"
  fi
}

# Gets a Python environment ready in a folder. What follows its name goes to `pip install`.
python_environment() {
  local folder=$1
  shift
  install_packages python3-dev python3-venv
  [[ -x $folder/bin/pip ]] || python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# Configures `build` to hold the Python package too, for the environment build/venv.
configure_python() {
  python_environment build/venv -r .ci/requirements.txt
  configure build -Dpython="$PWD/build/venv/bin/python"
}
