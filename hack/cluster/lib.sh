# shellcheck shell=bash disable=SC2034
# Versions, paths and helpers for every script under hack/. Source it; do not run it.
set -euo pipefail

log() { printf '[%4ds] %s\n' $(( $(date +%s) - KAMAJI_STARTED )) "$*" >&2; }
die() { echo "error: $*" >&2; exit 1; }

[[ $(uname -s) == Linux ]] || die "this needs Linux: it runs Linux programs, or packs them into an image"
shopt -s inherit_errexit
export KAMAJI_STARTED=${KAMAJI_STARTED:-$(date +%s)}

KUBERNETES_VERSIONS=(1.33.4 1.34.3)
# Only the slow tests need these, and each costs time and disk on a new machine.
[[ ! ${KAMAJI_OLD_KUBERNETES:-} ]] || KUBERNETES_VERSIONS+=(1.29.4 1.32.3)
NEW_KUBERNETES_VERSION=1.37.3
[[ ! ${KAMAJI_NEW_KUBERNETES:-} ]] || KUBERNETES_VERSIONS+=("$NEW_KUBERNETES_VERSION")
CONFORMANCE_VERSION=1.34.4
CLUSTER_API_VERSION=1.13.6
CLUSTER_API_VERSIONS=()
[[ ! ${KAMAJI_CLUSTER_API:-}${KAMAJI_OTHER_CLUSTER_API:-} ]] || CLUSTER_API_VERSIONS+=("$CLUSTER_API_VERSION")
[[ ! ${KAMAJI_OTHER_CLUSTER_API:-} ]] || CLUSTER_API_VERSIONS+=(1.7.9 1.10.10 1.14.2)
CLUSTER_API_MANAGERS=(capi capi-kubeadm-bootstrap)
MGMT_VERSION=1.34.3
ETCD_VERSION=3.6.17
KINE_VERSION=0.17.6
COREDNS_VERSION=1.12.1
KONNECTIVITY_VERSION=0.36.0
METRICS_SERVER_VERSION=0.8.1
TRAEFIK_VERSION=3.7.1
GATEWAY_API_VERSION=1.5.1
# The commit of the last release, from which an upgrade must work.
LAST_RELEASE=d669bc4d63365a99fa2978fef3bd94d7d261c2d9
PAUSE_IMAGE=registry.k8s.io/pause:3.10.1

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CLUSTER=$ROOT/hack/cluster
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/kamaji
TOOLS=$CACHE/tools
CONFORMANCE_TOOLS=$TOOLS/conformance-$CONFORMANCE_VERSION
IMAGES=$CACHE/images
STATE=$(realpath -m "${KAMAJI_STATE:-$CACHE/cluster}")
OPERATOR_ARCHIVE=$ROOT/target/kamaji-image.tar

VERSION=$(sed -n 's/^appVersion: *//p' "$ROOT/deploy/helm/kamaji/Chart.yaml")
ARCHITECTURE=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
DIST=$ROOT/target/dist
DIST_EXECUTABLE=$DIST/kamaji-$VERSION-linux-$ARCHITECTURE
DIST_IMAGE=$DIST/kamaji-image-$VERSION-linux-$ARCHITECTURE.tar

# These addresses exist only inside the nodes' network namespaces.
MGMT_IP=172.30.0.1
MGMT_PODS=10.244.0.0/16
MGMT_SERVICES=10.96.0.0/16
MGMT_DNS=10.96.0.10
LOAD_BALANCERS=172.31.0.0/16
GATEWAY_IP=172.31.250.1
PUBLIC_DNS=172.30.0.253
SHARED_DOMAIN=k8s.test

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

have() { command -v "$1" >/dev/null; }

# copy_executable SOURCE DESTINATION: takes along any libraries that its build left beside it.
copy_executable() {
  local from to library
  from=$(realpath "$(dirname "$1")")
  install -D "$1" "$2"
  to=$(dirname "$2")
  while read -r library; do
    install -D "$library" "$to/${library#"$from/"}"
  done < <(ldd "$1" | awk -v from="$from/" 'index($3, from) == 1 { print $3 }')
}

# await SECONDS COMMAND...: polls until COMMAND succeeds.
await() {
  local end=$(( SECONDS + $1 ))
  shift
  until ( "$@" ) >/dev/null 2>&1; do
    (( SECONDS < end )) || die "timed out waiting for: $* (logs are in $STATE/*/logs)"
    sleep 0.3
  done
}

# Two clusters may fill the cache at the same time.
lock_cache() {
  mkdir -p "$CACHE"
  exec 9>"$CACHE/lock"
  flock 9
}

require_host() {
  local path
  (( EUID == 0 )) || die "the local cluster needs root, to make namespaces, cgroups and mounts: run it with sudo"
  [[ $(uname -m) == x86_64 ]] || die "the local cluster needs an x86-64 machine"
  unshare --net --mount --pid --cgroup --fork true 2>/dev/null ||
    die "cannot make namespaces; inside a container, the local cluster needs a privileged one"
  for path in "$ROOT" "$CACHE" "$STATE"; do
    [[ ! $path/ =~ ^/(etc|usr|opt|run|var/lib|var/log)/ ]] ||
      die "$path cannot be used, because each node has its own /${BASH_REMATCH[1]}"
  done
}

# Prints the folder of the JDK that Maven uses.
jdk_home() {
  if [[ ${JAVA_HOME:-} ]]; then
    echo "$JAVA_HOME"
  else
    have javac || die "no JDK found: install version 17 or newer, or set JAVA_HOME"
    dirname "$(dirname "$(realpath "$(command -v javac)")")"
  fi
}

# jdk_version FOLDER
jdk_version() { sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$1/release"; }

# Names the working tree's content and whatever else chooses what the tests run.
# shellcheck disable=SC2016
build_id() {
  { echo "${KAMAJI_NATIVE:-} ${KAMAJI_SEED:-} ${KAMAJI_STORES:-} $(jdk_home) ${GRAALVM_HOME:-}"
    cd "$ROOT"
    git ls-files -z --cached --others --exclude-standard | sort -zu |
      xargs -0 sh -c 'for file; do [ ! -f "$file" ] || sha256sum "$file"; done' sh
  } | sha256sum | cut -c1-16
}

# integration_tests FOLDER LAUNCHER... -- MAVEN_ARGUMENT...: runs Maven, whose *IT classes get a JVM that LAUNCHER starts.
# Only that JVM changes its network; Maven keeps its own, to fetch what it needs.
integration_tests() {
  local java=$1/bin/java launcher=() jdk
  shift
  while [[ $1 != -- ]]; do launcher+=("$1"); shift; done
  shift
  jdk=$(jdk_home)
  mkdir -p "${java%/*}"
  # Failsafe would make the wrapper's folder JAVA_HOME.
  printf '#!/bin/bash\nJAVA_HOME=%q exec %s %q "$@"\n' "$jdk" "${launcher[*]@Q}" "$jdk/bin/java" > "$java"
  chmod +x "$java"
  # The tests remove their servers' files as the JVM exits, which can take longer than Failsafe's 30 seconds.
  KAMAJI_TOOLS=$TOOLS ./mvnw -B -Pcluster "-Dit.jvm=$java" -Dfailsafe.exitTimeout=300 "$@"
}
