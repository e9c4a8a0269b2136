package dev.quarry.cli.shell;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows printed in aligned columns. */
public final class TextTable {
  private static final String GAP = "  ";

  private final List<List<String>> rows = new ArrayList<>();
  private final Set<Integer> rightAligned = new HashSet<>();

  /** With no headings, there is no heading line. */
  public TextTable(String... headings) {
    if (headings.length > 0) {
      rows.add(List.of(headings));
    }
  }

  /** Aligns these columns, counted from 0, to the right. */
  public TextTable alignRight(Integer... columns) {
    rightAligned.addAll(List.of(columns));
    return this;
  }

  public TextTable row(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Messages.printable(cell.toString())).toList());
    return this;
  }

  public void print(Output out) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], width(row.get(column)));
      }
    }
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        String padding = " ".repeat(widths[column] - width(cell));
        if (rightAligned.contains(column)) {
          cells.add(padding + cell);
        } else {
          cells.add(column == row.size() - 1 ? cell : cell + padding);
        }
      }
      out.line(String.join(GAP, cells));
    }
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
