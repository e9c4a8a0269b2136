package dev.quarry.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quarry.bench.driver.Driver;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A file of lines of Zipf-distributed words, in which short words tend to be the frequent ones.
 *
 * @param counts of the lines that a word count gives
 * @param matches of the lines that match {@link #RARE_PATTERN}
 */
public record Text(Path file, Digest counts, Digest matches) {
  private static final String RARE_STEM = "xyl";
  public static final String RARE_PATTERN = RARE_STEM + "[a-z]*";

  private static final Path WORD_LIST = Path.of("/usr/share/dict/american-english");
  private static final int TABLE_SIZE = 1 << 22;
  private static final int LINE_BYTES = 72;

  private record Ranked(String word, double order) {}

  /** The same size gives the same bytes. */
  static Text generate(Path file, long size) throws IOException {
    List<String> words = rankedWords();
    byte[][] spellings = words.stream().map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);
    BitSet rare = new BitSet();
    IntStream.range(0, words.size())
        .filter(i -> words.get(i).contains(RARE_STEM))
        .forEach(rare::set);
    int[] table = zipfTable(words.size());
    long[] counts = new long[words.size()];
    Digest.Builder matches = new Digest.Builder();
    SplittableRandom random = new SplittableRandom(1);
    byte[] line = new byte[2 * LINE_BYTES];
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
      for (long written = 0; written < size; ) {
        int length = 0;
        boolean matched = false;
        while (length < LINE_BYTES) {
          int rank = table[random.nextInt(TABLE_SIZE)];
          counts[rank]++;
          matched |= rare.get(rank);
          System.arraycopy(spellings[rank], 0, line, length, spellings[rank].length);
          length += spellings[rank].length;
          line[length++] = ' ';
        }
        line[length - 1] = '\n';
        if (matched) {
          matches.add(line, 0, length - 1);
        }
        out.write(line, 0, length);
        written += length;
      }
    }
    Digest.Builder counted = new Digest.Builder();
    IntStream.range(0, counts.length)
        .filter(rank -> counts[rank] > 0)
        .forEach(rank -> counted.add(words.get(rank) + "\t" + counts[rank]));
    return new Text(file, counted.build(), matches.build());
  }

  private static List<String> rankedWords() throws IOException {
    Driver.check(Files.exists(WORD_LIST), WORD_LIST + " is missing: install Debian's wamerican");
    Random random = new Random(1);
    return Files.readAllLines(WORD_LIST).stream()
        .filter(Pattern.compile("[a-z]{1,64}").asMatchPredicate())
        .distinct()
        .map(word -> new Ranked(word, word.length() + 2 * random.nextGaussian()))
        .sorted(Comparator.comparingDouble(Ranked::order))
        .map(Ranked::word)
        .toList();
  }

  /** A table of ranks, in which the nth fills a share that is proportional to 1 / n. */
  private static int[] zipfTable(int words) {
    double total = IntStream.rangeClosed(1, words).mapToDouble(n -> 1.0 / n).sum();
    int[] table = new int[TABLE_SIZE];
    double covered = 0;
    int slot = 0;
    for (int rank = 0; rank < words; rank++) {
      covered += 1.0 / (rank + 1);
      while (slot < Math.round(covered / total * TABLE_SIZE)) {
        table[slot++] = rank;
      }
    }
    return table;
  }
}
