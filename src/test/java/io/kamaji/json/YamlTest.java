package io.kamaji.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.model.Manifests;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
  @Property(seed = "1", tries = 1000)
  void anyTextComesBackAsTheSameText(
      @ForAll @CharRange(from = ' ', to = '~') @Chars({'\n', '\t', 'é'}) @StringLength(max = 12)
          String text) {
    Map<String, String> document = Map.of("key", text, "k" + text, "value");

    assertThat(Manifests.yaml(Yaml.write(document))).isEqualTo(Json.tree(document));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y",
        "n",
        "on",
        "No",
        "null",
        "true",
        "1e3",
        "0x1F",
        "0777",
        "1_000",
        "12:30",
        ".inf",
        "~",
        "2030-01-02",
        ""
      })
  void whatGoWouldReadAsAnotherTypeIsQuoted(String text) {
    assertThat(Yaml.write(Map.of("a", text))).isEqualTo("a: \"" + text + "\"\n");
  }

  @Test
  void aServerStaysBareForScripts() {
    assertThat(Yaml.write(Map.of("server", "https://192.0.2.1:6443")))
        .isEqualTo("server: https://192.0.2.1:6443\n");
  }
}
