# shellcheck shell=bash
# Installs what the scripts need on Debian 12, and names what is missing anywhere else. Sourced, not run.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/jvm_exporter

on_debian_12() { grep -qs '^VERSION_CODENAME=bookworm$' /etc/os-release; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need PACKAGE=PROOF...: the proof that a Debian package is there is a command, or a file if it starts with a slash.
need() {
  local pair proof missing=()
  for pair; do
    proof=${pair#*=}
    [[ $proof == /* && -e $proof ]] || command -v "$proof" >/dev/null || missing+=("${pair%%=*}")
  done
  ((${#missing[@]})) || return 0
  if ! on_debian_12; then
    echo "Missing, by their Debian names: ${missing[*]}. Install them and run this again." >&2
    exit 1
  fi
  echo "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq
  # Runlevel 1 keeps Debian from starting the servers that it installs, which would listen on all interfaces.
  as_root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 SYSTEMD_OFFLINE=1 \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  for proof in prometheus prometheus-alertmanager prometheus-pushgateway; do
    if [[ " ${missing[*]} " == *" $proof "* && -d /run/systemd/system ]]; then as_root systemctl disable -q --now "$proof"; fi
  done
}

# need_listed FILE...: each line of a file is an argument to need.
need_listed() {
  local pairs
  mapfile -t pairs < <(grep -hv '^#' "$@")
  need "${pairs[@]}"
}

# Runs apt-get on a private list of sources, so that the system's configuration stays as it is.
private_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$apt_dir/sources.list" -o "Dir::Etc::SourceParts=$apt_dir/parts" \
    -o "Dir::State::Lists=$apt_dir/lists" -o "Dir::Cache=$apt_dir/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# need_sources FILE...: each line is NAME, a Debian source package, or NAME=PACKAGE for a binary package of headers.
# Elsewhere than on Debian 12 this does nothing, and CMake clones the pinned upstream tags.
need_sources() (
  on_debian_12 || return 0
  local entry missing=() mirror apt_dir
  while read -r entry; do
    [[ -d $cache/sources/${entry%%=*} ]] || missing+=("$entry")
  done < <(grep -hv '^#' "$@")
  ((${#missing[@]})) || return 0

  need dpkg-dev=dpkg-source
  echo "Unpacking Debian's sources into $cache/sources: ${missing[*]%%=*}"
  mkdir -p "$cache/sources"
  apt_dir=$(mktemp -d "$cache/apt.XXXXXX")
  # shellcheck disable=SC2064 # The variable is local, and gone by the time that the trap runs.
  trap "rm -rf '$apt_dir'" EXIT
  mkdir -p "$apt_dir"/{parts,lists/partial,cache/archives/partial}
  # shellcheck disable=SC2016 # apt expands it.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  printf '%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s bookworm main\n' \
    deb "$mirror" deb-src "$mirror" >"$apt_dir/sources.list"
  private_apt update
  for entry in "${missing[@]}"; do
    cd "$(mktemp -d "$apt_dir/download.XXXXXX")" || exit
    if [[ $entry == *=* ]]; then
      private_apt download "${entry#*=}"
      dpkg-deb --extract ./*.deb unpacked
    else
      private_apt source --only-source --download-only "$entry" >/dev/null
      dpkg-source -q --no-check --extract ./*.dsc unpacked >/dev/null
    fi
    mv unpacked "$cache/sources/${entry%%=*}"
  done
)

# need_from_conda FOLDER PACKAGE...: installs them from conda-forge into that folder of the cache, unless it has them.
need_from_conda() {
  local prefix=$cache/$1 package action=create missing=()
  shift
  for package; do
    compgen -G "$prefix/conda-meta/${package%%=*}-*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Missing: micromamba, which would install ${missing[*]} from conda-forge." >&2
    exit 1
  fi
  echo "Installing with micromamba into $prefix: ${missing[*]}"
  [[ ! -d $prefix/conda-meta ]] || action=install
  micromamba "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}
