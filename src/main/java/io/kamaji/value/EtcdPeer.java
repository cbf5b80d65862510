package io.kamaji.value;

/**
 * An entry in etcd's list of members.
 *
 * @param url where the other members reach it
 * @param started whether it has ever run
 */
public record EtcdPeer(long id, String url, boolean learner, boolean started) {

  public String pod() {
    return podOf(url);
  }

  /** The first label of the host, which in a StatefulSet is the name of the pod. */
  public static String podOf(String url) {
    return url.replaceFirst("^https?://([^.:]*).*", "$1");
  }
}
