name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, architecture: amd64}
          - {runner: ubuntu-24.04-arm, architecture: arm64}
    runs-on: ${{ matrix.runner }}
    # The executable needs a glibc as new as the one it was linked against, and users run it as the kubectl plugin.
    # Building in Debian 12 keeps that at 2.36 or older, whatever the runner has.
    container: buildpack-deps:bookworm
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends jq
      - uses: actions/checkout@v4
      - uses: graalvm/setup-graalvm@v1
        with:
          distribution: mandrel
          java-version: "25"
          version: mandrel-latest
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: azure/setup-helm@v4
      - run: ./mvnw -B verify
      - run: hack/package "${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.architecture }}
          path: target/dist

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: parts
      # Both hold the charts and manifests, so one copy of each is kept and the checksums are made again.
      # The folder of clusterctl repositories is published as its archive.
      - run: |
          rm -r parts/*/clusterctl
          mkdir dist
          cp parts/dist-arm64/* dist
          cp parts/dist-amd64/* dist
          cd dist
          sha256sum kamaji-* control-plane-components.yaml metadata.yaml rotate-worker-ca > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}
