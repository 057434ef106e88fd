# For a tag such as v0.1.0: runs every check, makes the packages, and attaches them to a draft of the release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    # The scripts install what they need on this system.
    container:
      image: debian:12
      options: --init
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - name: Check that the tag is the project's version
        run: grep -F "VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: scripts/install-toolchain
      - run: scripts/package amd64 arm64
      - name: Add the jar on its own
        run: |
          cd build/dist
          tar -xzf ./*linux-amd64.tar.gz --wildcards --strip-components=2 '*/lib/jvm_exporter.jar'
          sha256sum jvm_exporter.jar >jvm_exporter.jar.sha256
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/dist/
          if-no-files-found: error

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum -c ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag ./*
        env:
          GH_TOKEN: ${{ github.token }}
