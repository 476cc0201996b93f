name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  # The lab needs Debian 12, so the job on kind stands in for its scenarios.
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test -- --quick

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        engine: [postgres, valkey, etcd, nats, emqx]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: helm/kind-action@v1
        with:
          cluster_name: baton
      - run: docker build --tag baton.local/baton:ci .
      - run: kind load docker-image baton.local/baton:ci --name baton
      - run: >-
          helm install baton charts/baton --namespace baton-system --create-namespace --wait
          --set image.repository=baton.local/baton --set image.tag=ci
      - name: Check the official image, and EMQX with its evaluation licence
        run: bin/baton check --engine ${{ matrix.engine }} --keep
      - if: failure()
        run: kubectl get baton,pods,events --all-namespaces

  release:
    needs: [test, kind]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: docker/setup-buildx-action@v3
      - name: Build the image, the chart, the package and the manifest
        run: |
          mkdir "$RUNNER_TEMP/release"
          docker buildx build --platform linux/amd64,linux/arm64 --output "type=oci,dest=$RUNNER_TEMP/release/baton-image.tar" .
          helm package charts/baton --destination "$RUNNER_TEMP/release"
          mv "$RUNNER_TEMP"/release/baton-*.tgz "$RUNNER_TEMP/release/baton-chart.tgz"
          npm ci
          npm pack --pack-destination "$RUNNER_TEMP/release"
          cp deploy/baton.yaml "$RUNNER_TEMP/release"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: ${{ runner.temp }}/release
