name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: windows-latest, name: windows-x86_64, program: soulslight.exe }
          - { runner: ubuntu-22.04, name: linux-x86_64, program: soulslight }
          - { runner: macos-latest, name: macos-arm64, program: soulslight }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      FOLDER: soulslight-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo build --release --locked
      - name: Draw the demo
        run: '"$PROGRAM" render --backend cpu --size 320x180'
      - name: Pack
        run: |
          mkdir -p "$FOLDER/completions" packed
          cp -r "$PROGRAM" README.md CHANGELOG.md LICENSE-* docs "$FOLDER"
          for shell in bash zsh fish powershell elvish; do
            "$PROGRAM" completions "$shell" > "$FOLDER/completions/soulslight.$shell"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$FOLDER.zip" "$FOLDER"
          else
            tar czf "packed/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
        env:
          GH_TOKEN: ${{ github.token }}
