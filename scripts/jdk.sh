# Sourced. Puts a JDK 25 first on PATH and in JAVA_HOME, whatever the default is.

fail() {
  echo "dev: $*" >&2
  exit 1
}

# need COMMAND PACKAGE
need() {
  command -v "$1" >/dev/null || fail "$1 is missing; install it with: sudo apt-get install $2"
}

find_jdk() {
  local home on_path
  on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac || echo /)")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /opt/java/* "${HOME:-}"/.sdkman/candidates/java/* \
    "${HOME:-}"/.jdks/* "$root"/.cache/jdk/lib/jvm; do
    if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."-]' "$home/release"; then
      echo "$home"
      return
    fi
  done
  fail "JDK 25 is missing; set JAVA_HOME to one, or install it with:" \
    "micromamba create -y -p $root/.cache/jdk -c conda-forge openjdk=25"
}

JAVA_HOME=$(find_jdk)
export JAVA_HOME PATH="$JAVA_HOME/bin:$PATH"
