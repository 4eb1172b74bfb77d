name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [test, verify, verify-long, verify-web-long, verify-image]
    # The browser and Prometheus are taken from Debian's packages, which Ubuntu does not mirror. The runner hands
    # the job its Docker engine, so the fixtures start NATS and PostgreSQL with testcontainers.
    container:
      image: python:3.11-bookworm
      # The partition tests make network and mount namespaces.
      options: --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          # The tests upgrade from the last release.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Check that the fixtures will use testcontainers
        run: |
          make setup
          .venv/bin/python -c "from tests.support.stores import docker_answers; assert docker_answers()"
      - run: make ${{ matrix.target }}

  cluster:
    name: make cluster
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - run: make cluster
      - run: helm test taheet --namespace taheet --logs
      - name: Replace every pod under load, then audit
        run: |
          kubectl apply --filename k8s/loadtest.yaml
          kubectl --namespace taheet rollout restart deployment
          kubectl --namespace taheet rollout status deployment --timeout 10m
          kubectl --namespace taheet wait job/taheet-loadtest --for condition=complete --timeout 10m
          kubectl --namespace taheet logs job/taheet-loadtest | tail -n 1 | jq --exit-status '.moves > 0 and .lost_moves == 0'
          kubectl --namespace taheet create job audit --from cronjob/taheet-audit
          kubectl --namespace taheet wait job/audit --for condition=complete --timeout 5m
      - name: Show what the pods said
        if: failure()
        run: |
          kubectl --namespace taheet get pods,events
          kubectl --namespace taheet logs --selector app.kubernetes.io/name=taheet --all-containers --prefix --tail 100
