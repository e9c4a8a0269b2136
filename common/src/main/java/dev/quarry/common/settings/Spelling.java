package dev.quarry.common.settings;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Spelling {
  private Spelling() {}

  /** The candidate that shares the most letter pairs with the word. There must be at least one. */
  public static String nearest(String word, Collection<String> candidates) {
    Set<String> wanted = pairs(word);
    return Collections.max(
        candidates,
        Comparator.comparingDouble(
            candidate -> {
              Set<String> offered = pairs(candidate);
              return (double) Sets.intersection(wanted, offered).size()
                  / Sets.union(wanted, offered).size();
            }));
  }

  private static Set<String> pairs(String word) {
    String padded = " " + word.toLowerCase(Locale.ROOT) + " ";
    return IntStream.range(1, padded.length())
        .mapToObj(end -> padded.substring(end - 1, end + 1))
        .collect(Collectors.toSet());
  }
}
