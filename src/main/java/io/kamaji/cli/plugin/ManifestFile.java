package io.kamaji.cli.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserException;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/**
 * Reads manifests as kubectl does. Jackson's YAML parser is not used, since it replaces an alias
 * with the alias's name.
 */
final class ManifestFile {
  private ManifestFile() {}

  /** Each document, or its items if it is a list. The file {@code -} is the standard input. */
  static Stream<JsonNode> read(Path file) {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      return new Documents(in).all().stream().flatMap(ManifestFile::items);
    } catch (MarkedYAMLException e) {
      throw new CommandFailure(describe(file, e));
    } catch (YAMLException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw new CommandFailure(file + " is not text in UTF-8");
      }
      throw e.getCause() instanceof IOException unread
          ? CommandFailure.of(file, unread)
          : new CommandFailure(file + " is not YAML: " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(
          file
              + " cannot be written as JSON: look for a key that is no text, or an alias in"
              + " itself");
    } catch (IOException e) {
      throw CommandFailure.of(file, e);
    }
  }

  private static Stream<JsonNode> items(JsonNode document) {
    return document.has("items") ? document.path("items").valueStream() : Stream.of(document);
  }

  /**
   * Quotes nothing from the file, which may hold secrets. The parser's full message quotes the
   * line, and its messages about tags and aliases quote those.
   */
  private static String describe(Path file, MarkedYAMLException error) {
    String cause =
        error instanceof ScannerException || error instanceof ParserException
            ? error.getProblem()
            : "look at its tags, aliases and merges";
    return "%s is not YAML near line %d: %s"
        .formatted(file, error.getProblemMark().getLine() + 1, cause);
  }

  /**
   * Avoids SnakeYAML's {@code Yaml} class, which needs reflection that the native executable lacks.
   */
  private static final class Documents extends SafeConstructor {
    Documents(InputStream in) {
      super(new LoaderOptions());
      yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
      ParserImpl parser = new ParserImpl(new StreamReader(new UnicodeReader(in)), loadingConfig);
      setComposer(new Composer(parser, new Resolver(), loadingConfig));
    }

    @Override
    protected Object constructObject(Node node) {
      if (node.isTwoStepsConstruction()) {
        throw new IllegalArgumentException("an alias lies inside its own anchor");
      }
      return super.constructObject(node);
    }

    List<JsonNode> all() {
      List<JsonNode> documents = new ArrayList<>();
      while (checkData()) {
        documents.add(Json.tree(getData()));
      }
      return documents;
    }
  }
}
