# Sourced by ./dev test. A check that this machine cannot run prints "Not run: NAME needs WHAT", from any language.

# Also on the newest releases, of which simulator/check has reported any fault.
check_probe() {
  make -s -j2 -C "$root/agent" check
  local version
  for version in 6.4 7; do
    if HIP_VERSION=$version "$root/simulator/simulate" true; then
      HIP_VERSION=$version make -s -j2 -C "$root/agent" check ONLY=real_hip
    else
      echo "Not run: agent/src/test/c/real_hip_test.c needs HIP $version, which cannot be had here"
    fi
  done
}

check_on_a_gpu() {
  if [[ -w /dev/nvidiactl ]]; then
    "$root/scripts/gpu-bundle"
    OLD_JAVA_HOME=$("$root/scripts/jdk" 8) "$root/target/hiptrace-gpu/run" check
  else
    basename -s .java "$root"/it-tests/src/test/java/dev/hiptrace/it/cuda/*Check.java |
      sed 's/.*/Not run: & needs an NVIDIA GPU; docs\/cuda.md says how to run it/'
  fi
}

# Now, because a test gives the programs that it starts little time.
fetch_jdks() {
  local release
  for release in 8 11 17 21; do "$root/scripts/jdk" $release >/dev/null; done
}

find_strace() {
  if ! command -v strace >/dev/null; then
    conda_once "$cache/strace" strace=6.19
    PATH=$PATH:$cache/strace/bin
  fi
}

# unpack_promtool FOLDER: installing the package would start a server. Newer Debians have the tool in a package of its own.
unpack_promtool() {
  mkdir -p "$1" && cd "$1" || return
  { apt-get -qq download promtool || apt-get -qq download prometheus; } 2>/dev/null &&
    dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/promtool && rm ./*.deb
}

# Where it cannot be had, its test says so.
find_promtool() {
  if ! command -v promtool >/dev/null && once "$cache/promtool" unpack_promtool "$cache/promtool"; then
    PATH=$PATH:$cache/promtool/usr/bin
  fi
}

check_format() {
  clang_format --dry-run -Werror
  maven -q --fail-at-end -Pspark spotless:check
}

# The integration tests use the built product. With -q, Maven would hide the warning that fails the build.
lint_and_build() {
  maven --fail-at-end -T2 -Plint,spark -DskipTests verify
  assemble_with_spark
  "$root/scripts/archives"
}

# stage NAME COMMAND...
stage() {
  local start=$SECONDS
  "${@:2}"
  printf 'Stage: %4d s  %s\n' $((SECONDS - start)) "$1"
}

# The native half waits for downloads much of the time, so the Java half runs beside it.
test_build() {
  # Cleaning makes the linter see every file.
  maven -q -Pspark clean
  {
    stage "fetching JDKs" fetch_jdks
    stage "fetching HIP, and the simulator's checks" "$root/simulator/check"
    stage "the probe under sanitizers" check_probe
  } &
  local native=$! java status=0
  {
    stage "formats" check_format
    stage "linting and building" lint_and_build
  } &
  java=$!
  wait $native || status=$?
  wait $java || status=$?
  return $status
}

# Two modules at a time, on what the part "build" has left: the integration tests read those classes and jars, so they
# must not be made again meanwhile.
test_java() {
  [[ -e $dist/lib/hiptrace-spark.jar ]] || fail "nothing is built for the tests; run ./dev test build first"
  find_promtool
  find_strace
  stage "unit and integration tests" maven -T2 --fail-at-end -Pspark -Dmaven.main.skip -Dexec.skip package
  stage "checks on a GPU" check_on_a_gpu
}

# name_not_run LOG
name_not_run() {
  local lines
  lines=$(sed -n 's/.*Not run: //p' "$1" | sort -u)
  [[ $lines ]] || return 0
  printf 'dev: these tests did not run:\n%s\n' "$lines" >&2
  # No machine can be sure of a GPU, or of what Debian's rolling suites hold.
  if [[ ${HIPTRACE_RUN_ALL_TESTS:-} ]] && grep -qvE 'needs (an NVIDIA GPU|HIP .*, which cannot be had)' <<<"$lines"; then
    fail "HIPTRACE_RUN_ALL_TESTS is set, so only tests that need a GPU or a release of HIP may be left out"
  fi
}

# run_tests [PART...]
run_tests() {
  local part
  (($#)) || set -- build java
  for part; do
    [[ $part =~ ^(build|java)$ ]] || fail "'$part' is no part of the tests; use build or java"
  done
  log=$(mktemp)
  trap 'sed -n "s/.*Stage: /dev: /p" "$log"; printf "dev: %4d s  in all\n" $SECONDS; rm -f "$log"' EXIT
  for part; do "test_$part"; done 2>&1 | tee "$log"
  name_not_run "$log"
}
