#!/usr/bin/env bash
# Synthesizes the stack for each provider, offline, and fails on any finding. Needs cfn-lint (pip install cfn-lint).
# CDK's validator and cdk-nag run inside the synth.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH="$PWD/node_modules/.bin:$PATH" AWS_EC2_METADATA_DISABLED=true CDK_DISABLE_CLI_TELEMETRY=true

if ! command -v cfn-lint >/dev/null; then
  echo 'cfn-lint is not on PATH. Install it with: pip install cfn-lint' >&2
  exit 1
fi

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

check() {
  local provider=$1 template="$out/$1/Winnow.template.json"
  shift
  echo "== $provider"
  cdk synth --quiet --strict --output "$out/$provider" --context provider="$provider" "$@"
  # W3005: CDK repeats a function's dependency on its role, which is harmless.
  cfn-lint --ignore-checks W3005 --template "$template"
  node scripts/run.mjs infra/print-definition.ts "$template" >"$out/$provider.asl.json"
  asl-validator --json-path "$out/$provider.asl.json"
}

check anthropic
check bedrock --context alarmEmail=ops@example.com
