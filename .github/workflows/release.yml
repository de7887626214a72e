name: Release
on: workflow_dispatch
permissions: { contents: write }
concurrency: release
jobs:
  release:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - run: bash .ci/run
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          npm run release
          version=$(node -p "require('./package.json').version")
          git push --atomic origin "v$version" "+v${version%%.*}"
