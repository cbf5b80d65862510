package io.kamaji.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserException;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/**
 * Reads manifests as kubectl does. Jackson's YAML parser is not used, since it replaces an alias
 * with the alias's name, and nor is SnakeYAML's {@code Yaml} class, which needs reflection that the
 * native executable lacks.
 */
public final class YamlDocuments extends SafeConstructor {
  /** With its aliases written out, since a few lines of those can stand for gigabytes. */
  private static final int LARGEST_PARSED = 16 << 20;

  /** Its message follows the name of the text, and quotes nothing, as the text may hold secrets. */
  public static final class Malformed extends RuntimeException {
    Malformed(String message) {
      super(message, null, false, false);
    }
  }

  private long room = LARGEST_PARSED;

  private YamlDocuments(byte[] text) {
    super(new LoaderOptions());
    yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
    ParserImpl parser =
        new ParserImpl(
            new StreamReader(new UnicodeReader(new ByteArrayInputStream(text))), loadingConfig);
    setComposer(new Composer(parser, new Resolver(), loadingConfig));
  }

  /** Each document that is not empty, or its items if it is a list. Throws {@link Malformed}. */
  public static List<JsonNode> read(byte[] text) {
    try {
      return new YamlDocuments(text).all();
    } catch (MarkedYAMLException e) {
      // The parser's full message quotes the line, and its messages about tags and aliases quote
      // those.
      String cause =
          e instanceof ScannerException || e instanceof ParserException
              ? e.getProblem()
              : "look at its tags, aliases and merges";
      throw new Malformed(
          "is not YAML near line %d: %s".formatted(e.getProblemMark().getLine() + 1, cause));
    } catch (YAMLException e) {
      throw new Malformed(
          e.getCause() instanceof CharacterCodingException
              ? "is not text in UTF-8"
              : "is not YAML: " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw new Malformed(
          "cannot be written as JSON: look for a key that is no text, or an alias in itself");
    }
  }

  private List<JsonNode> all() {
    List<JsonNode> manifests = new ArrayList<>();
    while (composer.checkNode()) {
      Node node = composer.getNode();
      measure(node);
      JsonNode document = Json.tree(constructDocument(node));
      if (document.path("items").isArray()
          && document.path("kind").asText("List").endsWith("List")) {
        document.path("items").forEach(manifests::add);
      } else if (!document.isNull()) {
        manifests.add(document);
      }
    }
    return manifests;
  }

  private void measure(Node node) {
    if (node.isTwoStepsConstruction()) {
      throw new IllegalArgumentException("an alias lies inside its own anchor");
    }
    // A value takes some 40 bytes as a tree, besides its text.
    room -= 40 + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    if (room < 0) {
      throw new Malformed(
          "takes more than 16 MiB once it is parsed and its aliases are written out");
    }
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(this::measure);
    } else if (node instanceof MappingNode map) {
      map.getValue()
          .forEach(
              entry -> {
                measure(entry.getKeyNode());
                measure(entry.getValueNode());
              });
    }
  }
}
