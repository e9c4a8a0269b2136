package dev.quarry.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.MinMaxPriorityQueue;
import dev.quarry.gfs.FileStatus;
import dev.quarry.gfs.Gfs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;

/** Picks the most frequent words out of a word count's output. */
final class TopWords {
  record Word(String word, long count) {}

  private static final Comparator<Word> MOST_FREQUENT_FIRST =
      Comparator.comparingLong(Word::count).reversed().thenComparing(Word::word);

  private TopWords() {}

  static List<Word> read(Gfs gfs, String folder, int howMany) throws IOException {
    Queue<Word> top =
        MinMaxPriorityQueue.orderedBy(MOST_FREQUENT_FIRST).maximumSize(howMany).create();
    for (FileStatus part : gfs.list(folder)) {
      try (BufferedReader in =
          new BufferedReader(new InputStreamReader(gfs.open(part.path()), UTF_8))) {
        for (String line; (line = in.readLine()) != null; ) {
          int tab = line.lastIndexOf('\t');
          top.add(new Word(line.substring(0, tab), Long.parseLong(line.substring(tab + 1))));
        }
      }
    }
    return top.stream().sorted(MOST_FREQUENT_FIRST).toList();
  }
}
