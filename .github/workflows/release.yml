# Builds binaries for a version tag and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  binary:
    needs: draft
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, extension: .exe }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: relsite${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v7
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
      - name: Build the sample with it
        if: matrix.target != 'x86_64-apple-darwin'
        run: '"target/$TARGET/release/$BINARY" build --strict'
      - name: Upload
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          archive="relsite-$GITHUB_REF_NAME-$TARGET.tar.gz"
          tar -czf "$archive" LICENSE-* README.md -C "target/$TARGET/release" "$BINARY"
          gh release upload "$GITHUB_REF_NAME" "$archive"
