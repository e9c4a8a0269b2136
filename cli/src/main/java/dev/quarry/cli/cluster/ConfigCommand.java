package dev.quarry.cli.cluster;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.quarry.cli.folder.ClusterFolder;
import dev.quarry.cli.node.Roles;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.QuarryException;
import dev.quarry.common.settings.Setting;
import dev.quarry.common.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "config",
    description = {"Show or change a cluster's settings.", "A node reads them when it starts."},
    footer = {"  quarry cluster config", "  quarry cluster config --set master.cache-size=1GB"})
final class ConfigCommand extends ReportingCommand {
  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a setting.")
  private Map<String, String> set = new LinkedHashMap<>();

  @Option(names = "--unset", paramLabel = "KEY", description = "Return a setting to its default.")
  private Set<String> unset = new LinkedHashSet<>();

  /** Refuses an unknown name or a bad value as wrong usage, before anything is touched. */
  static void checkTyped(Map<String, String> settings) {
    try {
      if (!settings.isEmpty()) {
        new Settings(settings).check(Roles.settings());
      }
    } catch (QuarryException e) {
      throw Exit.usage(e.getMessage());
    }
  }

  @Override
  @SuppressWarnings("try") // The lock is only held.
  protected void run() throws IOException {
    ClusterFolder folder = new ClusterFolder(cluster());
    folder.layout();
    if (set.isEmpty() && unset.isEmpty()) {
      print(folder.settings());
      return;
    }
    checkTyped(set);
    // A name that is in the file can always be removed, even if it is unknown.
    Set<String> known = new HashSet<>(folder.settings().values().keySet());
    Roles.settings().forEach(setting -> known.add(setting.name()));
    checkTyped(Maps.asMap(Sets.difference(unset, known), name -> ""));
    try (Closeable lock = folder.lock()) {
      new LocalCluster(cluster()).configure(set, unset);
    }
  }

  private void print(Settings settings) {
    settings.check(Roles.settings());
    if (json) {
      Map<String, String> values = new LinkedHashMap<>();
      Roles.settings().forEach(setting -> values.put(setting.name(), settings.text(setting)));
      out().json(values);
      return;
    }
    TextTable table = new TextTable("SETTING", "VALUE", "DEFAULT", "MEANING");
    for (Setting<?> setting : Roles.settings()) {
      table.row(setting.name(), settings.text(setting), setting.defaultText(), setting.meaning());
    }
    table.print(out());
  }
}
