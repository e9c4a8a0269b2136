package dev.quarry.gfs.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GfsPathsTest {
  @ParameterizedTest
  @CsvSource({"/,/", "a//b/,/a/b", "/./a/.,/a", "/Ünï/日本,/Ünï/日本"})
  void spellingsOfOnePathAgree(String written, String normal) {
    assertThat(GfsPaths.normalize(written)).isEqualTo(normal);
  }

  @Test
  void impossiblePathsAreRefusedByCause() {
    assertThat(GfsPaths.split("x".repeat(255))).hasSize(1);
    Map.of(
            "",
            "empty",
            "/a/../b",
            "'..'",
            "/a\0",
            "NUL",
            "/\ud800",
            "Unicode",
            "é".repeat(128),
            "bytes in a name: 256",
            "/a".repeat(257),
            "names in a path: 257",
            "/abcdefghijklmnopqrstuvwxyz".repeat(200),
            "bytes in a path")
        .forEach(
            (path, cause) ->
                assertThatThrownBy(() -> GfsPaths.split(path)).hasMessageContaining(cause));
  }
}
