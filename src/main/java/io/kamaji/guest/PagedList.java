package io.kamaji.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.net.URLEncoder;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A list inside a tenant, whose administrator and workers decide how long it is and how large its
 * objects are.
 *
 * @param uri ends in '?' or '&amp;', for the parameters of a page
 * @param pageSize of the first page; pages that are too large are asked for again in parts
 * @param most the number of objects beyond which the list is refused
 */
record PagedList(String uri, int pageSize, int most) {
  /** An API server sends an empty page only now and then. */
  private static final int MOST_EMPTY_PAGES = 50;

  /** A continue token holds only one key and a revision. */
  private static final int LONGEST_TOKEN = 4096;

  /** After this many pages that fit, try a larger size again. */
  private static final int PAGES_UNTIL_GROWTH = 8;

  /** Blocks. A page of a table has rows, and any other has items. */
  void read(Function<String, Future<JsonNode>> list, Consumer<JsonNode> eachPage) {
    int size = pageSize;
    int fitted = 0;
    int objects = 0;
    int emptyPages = 0;
    String token = "";
    while (true) {
      JsonNode page;
      try {
        String query = "limit=" + size + "&continue=" + URLEncoder.encode(token, UTF_8);
        page = GuestOperations.await(list.apply(uri + query));
      } catch (CompletionException e) {
        if (size == 1
            || !GuestException.hasCode(
                requireNonNullElse(e.getCause(), e), GuestException.TOO_LARGE)) {
          throw e;
        }
        size = Math.max(1, size / 10);
        fitted = 0;
        continue;
      }
      int count = page.path("items").size() + page.path("rows").size();
      objects += count;
      if (objects > most) {
        throw refusal("has more than " + most + " objects");
      }
      eachPage.accept(page);
      token = page.at("/metadata/continue").asText();
      if (token.isEmpty()) {
        return;
      }
      if (token.length() > LONGEST_TOKEN) {
        throw refusal("has a continue token of more than " + LONGEST_TOKEN + " characters");
      }
      if (count == 0 && ++emptyPages > MOST_EMPTY_PAGES) {
        throw refusal("has more than " + MOST_EMPTY_PAGES + " empty pages");
      }
      if (++fitted % PAGES_UNTIL_GROWTH == 0) {
        size = Math.min(pageSize, 2 * size);
      }
    }
  }

  void forEach(Function<String, Future<JsonNode>> list, Consumer<JsonNode> eachItem) {
    read(list, page -> page.path("items").forEach(eachItem));
  }

  private GuestException refusal(String fault) {
    return new GuestException(
        "the list " + uri.substring(0, uri.indexOf('?')) + " " + fault, GuestException.TOO_LARGE);
  }
}
