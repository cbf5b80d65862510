package io.kamaji.cli.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JoinCommandTest {
  @Test
  void anOrdinaryEndpointIsPrintedAsItIs() {
    assertThat(commandFor("api.example.com:6443"))
        .isEqualTo("kubeadm join api.example.com:6443 --token a.b");
  }

  @Test
  void anyOtherEndpointStaysOneWordForAShell() {
    assertThat(commandFor("[2001:db8::1]:6443"))
        .isEqualTo("kubeadm join '[2001:db8::1]:6443' --token a.b");
    assertThat(commandFor("a;$(b)'c:6443"))
        .isEqualTo("kubeadm join 'a;$(b)'\\''c:6443' --token a.b");
  }

  private static String commandFor(String endpoint) {
    return new JoinCommand.JoinDetails(endpoint, "a.b", List.of(), "").command();
  }
}
