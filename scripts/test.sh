#!/usr/bin/env bash
# Runs every test that needs no Java: Go natively, Go under WASM, and the page in Chromium.
set -euo pipefail
source "$(dirname "$0")/common.sh"

# The tests of engine/frontend/script run our pyspark package on Pyodide.
install_node_modules
go test ./...

test_wasm ./engine/... ./wasm/...

scripts/build.sh
if [[ -z "${CHROMIUM:-}" ]] && ! command -v chromium-headless-shell chromium >/dev/null; then
  npx playwright install chromium
fi
npx playwright test
