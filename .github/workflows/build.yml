name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      CARGO_TARGET_DIR: target
    steps:
      # Test fixtures and data files must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: Swatinem/rust-cache@v2

      - name: Lint and test
        if: runner.os == 'Linux'
        run: .ci/run
      # The picture tests are tuned to Mesa's software driver, and the window tests to X11.
      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --release --locked --lib -- --skip public_sample

      - name: Pack
        env:
          NAME: nightglass-${{ matrix.name }}
        run: |
          mkdir "$NAME"
          cp -R README.md LICENSE-* docs "$NAME"
          cargo install --locked --path . --root game
          cp game/bin/* "$NAME"
          if [[ "$RUNNER_OS" == Linux ]]; then
            cargo install --locked --path . --root server --no-default-features
            cp server/bin/nightglass "$NAME/nightglass-server"
            cp scripts/nightglass.service "$NAME"
          fi
          echo state | "$NAME/nightglass" run -
          if [[ "$RUNNER_OS" == Windows ]]; then 7z a "$NAME.zip" "$NAME"; else tar -czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: nightglass-${{ matrix.name }}.*

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" nightglass-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
