# Sourced by ./dev bench, after the build, with the names of the benchmarks to run.
maven -q -pl it-tests -am -DskipTests package >&2
classes=$root/it-tests/target/test-classes:$dist/lib/cli/*:$root/it-tests/target/dependency/assertj-core.jar

names=()
for name in "$@"; do [ "$name" = read ] || names+=("$name"); done
if ((${#names[@]} || !$#)); then
  java -Dhiptrace.root="$root" -DplainJvms=true -Drounds="${ROUNDS:-7}" -cp "$classes" \
    dev.hiptrace.it.bench.Benchmarks "${names[@]}"
fi
if ((${#names[@]} < $# || !$#)); then
  scratch=$(mktemp -d -p "$root/target")
  trap 'rm -rf "$scratch"' EXIT
  # shellcheck disable=SC2086
  java -cp "$dist/lib/cli/*:$root/replay/target/test-classes:$root/trace-format/target/test-classes" \
    dev.hiptrace.replay.ReplayBenchmark "$scratch" 100 ${COMMANDS-summary}
fi
