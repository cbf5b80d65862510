package io.kamaji.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import java.util.Optional;
import java.util.regex.Pattern;

/** The YAML documents inside Secrets and ConfigMaps. */
public final class Yaml {
  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          YAMLFactory.builder()
              .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
              .disable(YAMLGenerator.Feature.SPLIT_LINES)
              .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
              .stringQuotingChecker(new PlainWordsOnly())
              .build());

  private Yaml() {}

  public static String write(Object document) {
    try {
      return MAPPER.writeValueAsString(Json.tree(document));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The document; empty if the text is not YAML of that type. The parser's error is dropped,
   * because it could quote a private key.
   */
  public static <T> Optional<T> read(String text, Class<T> type) {
    try {
      return Optional.ofNullable(MAPPER.readValue(text, type));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** Leaves words and URLs bare, for scripts that grep them, and quotes what could be a number. */
  private static final class PlainWordsOnly extends StringQuotingChecker {
    private static final Pattern WORD = Pattern.compile("[A-Za-z/]([\\w./@:+=-]*[\\w/=])?");

    @Override
    public boolean needToQuoteName(String name) {
      return needToQuoteValue(name);
    }

    @Override
    public boolean needToQuoteValue(String value) {
      return isReservedKeyword(value) || !WORD.matcher(value).matches();
    }
  }
}
