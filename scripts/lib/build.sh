# shellcheck shell=bash
# Configures and builds with CMake. Sourced, not run, from the top of the checkout.

source scripts/lib/install.sh

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  local directory=$1 generator=()
  shift
  need_listed scripts/needs/build.packages
  need_sources scripts/needs/*.sources
  # A directory that plain cmake has configured keeps its generator.
  [[ -f $directory/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -B "$directory" "${generator[@]}" --log-level=WARNING "$@"
}

# compile DIRECTORY [TARGET...]
compile() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${2:+--target "${@:2}"}
}
