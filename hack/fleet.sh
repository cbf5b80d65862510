# shellcheck shell=bash
# The benchmarks of hack/bench that need no kubelet. Source it after cluster/node.sh; do not run it.

# measure_fleet SCENARIO OPERATOR TENANTS...
measure_fleet() {
  local count words
  read -ra words <<< "$2"
  "$CLUSTER/tools"
  cd "$ROOT" || exit
  ./mvnw -B -q test-compile org.apache.maven.plugins:maven-dependency-plugin:3.9.0:build-classpath \
    -Dmdep.outputFile=target/test-classpath
  for count in "${@:3}"; do
    # A network of its own, with no route out, in which every cluster IP is local.
    KAMAJI_TOOLS=$TOOLS PATH=$PATH:/usr/sbin:/sbin unshare --net bash -ec \
      'ip link set lo up; ip route add local 10.112.0.0/16 dev lo; exec "$@"' - \
      "$(jdk_home)/bin/java" -XX:+UseSerialGC -Djava.util.logging.manager=org.jboss.logmanager.LogManager \
      -cp "target/test-classes:target/classes:$(<target/test-classpath)" \
      io.kamaji.bench.FleetBenchmark "$1" "$count" "${words[@]}"
  done
}
