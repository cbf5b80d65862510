package io.kamaji.guest;

import java.util.ArrayList;
import java.util.List;

/** A count of objects, with the names of the first few for a message. */
public final class NameTally {
  private static final int MOST_NAMES = 20;

  private final List<String> names = new ArrayList<>();
  private int count;

  public void add(String name) {
    if (++count <= MOST_NAMES) {
      names.add(name);
    }
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** For example {@code (2): a, b}. */
  @Override
  public String toString() {
    return "(%d): %s%s"
        .formatted(count, String.join(", ", names), count > MOST_NAMES ? " and others" : "");
  }
}
