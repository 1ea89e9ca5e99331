# Publishes the release notes. Switch on Settings > Pages > Source: "GitHub Actions" once.
name: Release notes

on:
  push:
  schedule:
    - cron: "23 4 * * *" # picks up new tags and git sources
  workflow_dispatch:

permissions: {}

jobs:
  build:
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
      - name: Fetch the tags that date the releases
        run: |
          if [ -n "$(git ls-remote --tags origin)" ]; then
            git fetch --depth 1 --filter=tree:0 origin '+refs/tags/*:refs/tags/*'
          fi
      - name: Install relsite
        env:
          RELSITE_GIT: ${{ vars.RELSITE_GIT }}
        run: |
          cargo install --locked --path '.'
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          relsite build --output "$RUNNER_TEMP/site" --base-url "$BASE_URL"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
