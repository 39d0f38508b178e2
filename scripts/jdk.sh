# Sourced. Puts a JDK 25 first on PATH and in JAVA_HOME, whatever the default is.
. "$root/scripts/fetch.sh"

JAVA_HOME=$("$root/scripts/jdk" 25)
export JAVA_HOME PATH="$JAVA_HOME/bin:$PATH"
