# shellcheck shell=bash
# For the scripts that generate files from dashboards/src.

source scripts/lib/install.sh

# Type-checks and compiles into dashboards/out, after installing the tools.
compile_typescript() (
  need nodejs=node npm=npm
  cd dashboards || exit
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    echo "Installing the packages of dashboards/package-lock.json with npm"
    npm ci --loglevel=error
  fi
  node_modules/.bin/tsc
)
