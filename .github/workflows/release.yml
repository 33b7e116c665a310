name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        run: |
          wanted="v$(jq -r .version package.json)"
          if [ "$GITHUB_REF_NAME" != "$wanted" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json asks for $wanted."
            exit 1
          fi

  test:
    needs: version
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95
      # A step of its own, so that the build never sees the token.
      - run: npm pack
      - run: |
          registry="$(npm config get registry)"
          npm config set "${registry#https:}:_authToken" "$NODE_AUTH_TOKEN"
          npm publish "./adjudge-${GITHUB_REF_NAME#v}.tgz" --tag "$CHANNEL"
        env:
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
