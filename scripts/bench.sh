# Sourced by ./dev bench, after the build, with the names of the benchmarks to run.
maven -q -pl it-tests -am -DskipTests package >&2
classes=$root/it-tests/target/test-classes:$dist/lib/cli/*:$root/it-tests/target/dependency/assertj-core.jar

names=()
for name in "$@"; do [[ $name =~ ^(read|report|spark)$ ]] || names+=("$name"); done
if ((${#names[@]} || !$#)); then
  java -Dhiptrace.root="$root" -DplainJvms=true -Drounds="${ROUNDS:-7}" -cp "$classes" \
    dev.hiptrace.it.bench.Benchmarks "${names[@]}"
fi
scratch=$(mktemp -d -p "$root/target")
trap 'rm -rf "$scratch"' EXIT
if [[ " ${*:-read} " == *" read "* ]]; then
  # shellcheck disable=SC2086
  java -Dhiptrace="$dist/bin/hiptrace" -Dcounters="${COUNTERS:-false}" \
    -cp "$dist/lib/cli/*:$root/replay/target/test-classes:$root/trace-format/target/test-classes" \
    dev.hiptrace.replay.ReplayBenchmark "$scratch" 100 ${COMMANDS-summary}
fi
if [[ " ${*:-report} " == *" report "* ]]; then
  java -Xmx512m --enable-native-access=ALL-UNNAMED \
    -cp "$classes:$root/replay/target/test-classes:$root/trace-format/target/test-classes" \
    dev.hiptrace.replay.report.ReportBenchmark "$scratch" 10
fi
if [[ " ${*:-spark} " == *" spark "* ]]; then
  maven -q -Pspark -pl spark-tests -am -DskipTests package >&2
  classes=$root/spark/target/hiptrace-spark.jar:$(<"$root/spark-tests/target/classpath.txt")
  classes+=$(printf ':%s' "$root"/{spark-tests/target/test-classes,trace-format/target/{classes,test-classes}})
  SPARK_LOCAL_IP=127.0.0.1 java "@$root/spark-tests/spark.flags" -Drounds="${ROUNDS:-3}" -cp "$classes" \
    dev.hiptrace.spark.DataSourceBenchmark "$scratch/spark" "${RECORDS:-5000000}"
fi
