package dev.quarry.mr.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.mr.Bytes;
import dev.quarry.mr.InputFormat;
import dev.quarry.mr.JobContext;
import dev.quarry.mr.RecordReader;
import dev.quarry.mr.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SplitsTest {
  private static final String MARK = "\u00ef\u00bb\u00bf";
  private static final List<String> PIECES =
      List.of("\n", "\n", "\r\n", "\r", "a", "word ", "\u00ff", "\0", MARK, "\u00ef");
  private static final InputFormat<Bytes> LINES = new LineInput(List.of("/f"));

  private final Random random = new Random(2);

  @Test
  void joinedSplitsOfEverySizeEqualASequentialRead() throws IOException {
    for (int round = 0; round < 300; round++) {
      StringBuilder text = new StringBuilder(round % 4 == 0 ? MARK : "");
      random.ints(round % 20, 0, PIECES.size()).forEach(piece -> text.append(PIECES.get(piece)));
      for (int size = 1; size <= text.length() + 1; size++) {
        assertThat(read(LINES, text.toString(), 1 + random.nextInt(30), size))
            .as("%s in splits of %s", text, size)
            .isEqualTo(lines(text.toString()));
      }
    }
  }

  @Test
  void linesMayBeLongerThanChunksAndBuffers() throws IOException {
    for (int round = 0; round < 10; round++) {
      StringBuilder text = new StringBuilder();
      for (int line = 0; line < 8; line++) {
        int length = line % 2 == 0 ? random.nextInt(400_000) : (128 << 10) - random.nextInt(3);
        text.append("x".repeat(length)).append(PIECES.get(random.nextInt(4)));
      }
      List<String> read = read(LINES, text.toString(), 300_000, 50_000 + random.nextInt(1 << 20));
      assertThat(read.equals(lines(text.toString()))).as("round %s", round).isTrue();
    }
  }

  @Test
  void fixedSizeRecordsSurviveEverySplitSize() throws IOException {
    String text = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (int size = 1; size < 40; size++) {
      assertThat(read(new FixedSizeInput(List.of("/f"), 6), text, 11, size))
          .isEqualTo(Splitter.fixedLength(6).splitToList(text));
    }
    assertThatThrownBy(() -> read(new FixedSizeInput(List.of("/f"), 7), text, 11, 5))
        .hasMessage("/f is not a whole number of 7-byte records");
  }

  @Test
  void byDefaultASplitIsAChunk() throws IOException {
    OneFile file = new OneFile(new byte[5 << 20], 2 << 20);
    List<Split> splits = LINES.split(file.context(), OptionalLong.empty());
    assertThat(splits).extracting(Split::bytes).containsExactly(2L << 20, 2L << 20, 1L << 20);
    assertThat(splits)
        .flatExtracting(Split::nodes)
        .extracting(NodeInfo::getName)
        .containsExactly("0", "1", "2");
  }

  private static List<String> lines(String text) {
    String body = text.startsWith(MARK) ? text.substring(MARK.length()) : text;
    List<String> lines = new ArrayList<>(Splitter.on('\n').splitToList(body.replace("\r\n", "\n")));
    if (lines.get(lines.size() - 1).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    return lines;
  }

  private static List<String> read(InputFormat<Bytes> format, String text, int chunk, long size)
      throws IOException {
    JobContext context = new OneFile(text.getBytes(ISO_8859_1), chunk).context();
    List<String> records = new ArrayList<>();
    for (Split split : format.split(context, OptionalLong.of(size))) {
      try (RecordReader<Bytes> reader = format.open(context, split)) {
        for (Bytes record; (record = reader.next()) != null; ) {
          records.add(new String(record.toArray(), ISO_8859_1));
        }
      }
    }
    return records;
  }
}
