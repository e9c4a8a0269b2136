package dev.quarry.common.settings;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The values that an operator has set, by name. Read each once, when its user starts. */
public record Settings(Map<String, String> values) {
  public static final Settings DEFAULTS = new Settings(Map.of());

  public Settings {
    values = Map.copyOf(values);
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(text(setting));
  }

  /** The value as it was written, or else the default. */
  public String text(Setting<?> setting) {
    return values.getOrDefault(setting.name(), setting.defaultText());
  }

  /** Refuses a name that is not in the catalog, and a value that its setting does not take. */
  public void check(Collection<? extends Setting<?>> catalog) {
    List<String> names = catalog.stream().<String>map(Setting::name).toList();
    for (String name : values.keySet()) {
      if (!names.contains(name)) {
        throw Units.invalid(
            "unknown setting '" + name + "'; did you mean " + Spelling.nearest(name, names) + "?");
      }
    }
    catalog.forEach(setting -> setting.parse(text(setting)));
  }
}
