#!/usr/bin/env bash
# Asks real PySpark, which it fetches from conda-forge. See docs/testing.md.
#   scripts/spark.sh check [options]    runs the code that the engine prints, and compares the answers
#   scripts/spark.sh record [options]   records anew the answers that the Go tests hold the engine against
#   scripts/spark.sh coercion [options] does so for the matrix of types
set -euo pipefail
source "$(dirname "$0")/common.sh"

install_conda_packages spark python=3.11 pyspark=4.1.2 openjdk=17
python="$PWD/.cache/spark/bin/python"
export JAVA_HOME="$PWD/.cache/spark/lib/jvm" SPARK_LOCAL_IP=127.0.0.1 PYTHONDONTWRITEBYTECODE=1

case "${1:-}" in
  check)
    "$python" scripts/spark/check_scripts.py "${@:2}"
    if [[ $# -eq 1 ]]; then
      "$python" scripts/spark/check_cluster.py
      go test ./engine/api -run SparkReadsFiles -spark-files 50 -spark-python "$python"
      go test ./engine/codegen/sparksql -run Spark -spark-python "$python"
    fi
    ;;
  record) "$python" scripts/spark/record.py "${@:2}" ;;
  coercion) "$python" scripts/spark/coercion.py "${@:2}" ;;
  *)
    echo "Usage: scripts/spark.sh check|record|coercion [options]" >&2
    exit 2
    ;;
esac
