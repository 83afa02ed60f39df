# Makes the downloads and the site. For a tag, it puts them in a draft release, which a person then publishes.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Tools
        run: |
          rustup default 1.95
          brew install bash coreutils jq
          echo "$(brew --prefix)/bin" >>"$GITHUB_PATH"
          echo "$(brew --prefix coreutils)/libexec/gnubin" >>"$GITHUB_PATH"
      - run: .ci/package
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: |
            target/downloads
            target/libraries

  # After macOS, whose libraries go into the Godot addon and the Unity package.
  linux-and-windows:
    needs: macos
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: target
      - run: rustup target add x86_64-pc-windows-gnu wasm32-unknown-unknown
      - run: .ci/package
      - run: TROPISM=target/release/tropism .ci/web
      - name: Pack the site
        run: |
          cd target
          zip --quiet --recurse-paths downloads/tropism-site.zip site
          cd downloads
          sha256sum tropism-* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: target/downloads

  draft:
    if: github.ref_type == 'tag'
    needs: linux-and-windows
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "" ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
