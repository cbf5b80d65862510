package io.kamaji;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every reference to a page of the manual, and every link in it, leads somewhere. */
class ManualTest {
  private static final Path CONTENTS = Path.of("docs/README.md");
  private static final Pattern CODE_BLOCK = Pattern.compile("```.*?```", Pattern.DOTALL);
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("^#+ (.+)$", Pattern.MULTILINE);
  private static final Pattern CITED_PAGE =
      Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

  @Test
  void everyLinkLeadsToAFileAndAHeadingThatExist() {
    List<String> broken = new ArrayList<>();
    for (Path page : filesIn("docs", "README.md", "CHANGELOG.md")) {
      for (String link : linksOf(page)) {
        if (!exists(link.startsWith("#") ? page + link : page.resolveSibling(link).toString())) {
          broken.add(page + ": " + link);
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void everyPageThatTheSourceOrAChartCitesExists() {
    List<String> cited =
        filesIn("src", "deploy", "hack", "kubernetes").stream()
            .flatMap(file -> matches(CITED_PAGE, read(file)))
            .toList();

    assertThat(cited).isNotEmpty().allMatch(ManualTest::exists);
  }

  @Test
  void theTableOfContentsListsEveryPage() {
    Stream<Path> listed = linksOf(CONTENTS).stream().map(CONTENTS::resolveSibling);

    assertThat(filesIn("docs")).isSubsetOf(Stream.concat(Stream.of(CONTENTS), listed).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"alerts.yaml", "etcd-alerts.yaml"})
  void everyAlertHasARunbookThatNamesIt(String file) throws IOException {
    JsonNode alerts = new YAMLMapper().readTree(read(Path.of("deploy/monitoring", file)));

    assertThat(alerts.findParents("alert"))
        .isNotEmpty()
        .allSatisfy(
            rule ->
                assertThat(Path.of(rule.at("/annotations/runbook").asText()))
                    .content()
                    .contains(rule.path("alert").asText()));
  }

  /** Takes a path from the top of the repository, with or without an anchor. */
  private static boolean exists(String target) {
    String[] parts = target.split("#", 2);
    Path file = Path.of(parts[0]);
    return Files.exists(file)
        && (parts.length == 1
            || matches(HEADING, proseOf(file)).map(ManualTest::anchor).anyMatch(parts[1]::equals));
  }

  /** The anchor that GitHub gives a heading. */
  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<String> linksOf(Path page) {
    return matches(RELATIVE_LINK, proseOf(page)).toList();
  }

  private static String proseOf(Path page) {
    return CODE_BLOCK.matcher(read(page)).replaceAll("");
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1));
  }

  private static List<Path> filesIn(String... roots) {
    List<Path> files = new ArrayList<>();
    for (String root : roots) {
      try (Stream<Path> tree = Files.walk(Path.of(root))) {
        tree.filter(Files::isRegularFile).forEach(files::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  /** Unlike Files.readString, this does not fail on a binary file. */
  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
