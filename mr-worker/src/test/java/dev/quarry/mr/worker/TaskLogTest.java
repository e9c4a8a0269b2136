package dev.quarry.mr.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

class TaskLogTest {
  @Test
  void aFloodIsCutInTheMiddle() {
    TaskLog log = new TaskLog();
    for (int line = 0; line < 100_000; line++) {
      log.append(ByteString.copyFromUtf8("line " + line + "\n"));
    }
    assertThat(log.contents().toStringUtf8())
        .startsWith("line 0\nline 1\n")
        .contains(" bytes left out]")
        .endsWith("line 99998\nline 99999\n")
        .hasSizeLessThan(33 << 10);
  }
}
