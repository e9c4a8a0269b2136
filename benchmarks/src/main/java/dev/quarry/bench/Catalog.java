package dev.quarry.bench;

import static com.google.common.base.Preconditions.checkArgument;

import dev.quarry.bench.harness.Benchmark;
import dev.quarry.bench.harness.Sandbox;
import dev.quarry.bench.inputs.Inputs;
import dev.quarry.bench.scale.LargeNamespace;
import dev.quarry.bench.suites.EverydaySuite;
import dev.quarry.bench.suites.FileSuite;
import dev.quarry.bench.suites.JobSuite;
import dev.quarry.bench.suites.LockSuite;
import dev.quarry.bench.suites.RecoverySuite;
import dev.quarry.cli.shell.Output;
import dev.quarry.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every benchmark, by group, in the order of the table. */
final class Catalog {
  /** Takes long, and has no peer, so it runs only when named. */
  private static final String SCALE = "scale";

  private final Map<String, List<Benchmark>> groups = new LinkedHashMap<>();

  Catalog(Sandbox root, boolean slowPeers) {
    Inputs inputs = new Inputs(root);
    groups.put("jobs", new JobSuite(inputs, slowPeers).benchmarks());
    groups.put("files", new FileSuite(inputs).benchmarks());
    groups.put("locks", LockSuite.benchmarks());
    groups.put("everyday", new EverydaySuite(inputs).benchmarks());
    groups.put("recovery", RecoverySuite.benchmarks());
    groups.put(SCALE, List.of(LargeNamespace.benchmark()));
  }

  /** The benchmarks with these names or in these groups. No name means the usual ones. */
  List<Benchmark> select(List<String> names) {
    Set<String> unknown = new LinkedHashSet<>(names);
    List<Benchmark> chosen = new ArrayList<>();
    groups.forEach(
        (group, benchmarks) -> {
          unknown.remove(group);
          boolean whole = names.isEmpty() ? !group.equals(SCALE) : names.contains(group);
          for (Benchmark benchmark : benchmarks) {
            unknown.remove(benchmark.name());
            if (whole || names.contains(benchmark.name())) {
              chosen.add(benchmark);
            }
          }
        });
    checkArgument(unknown.isEmpty(), "There is no benchmark %s; --list shows them.", unknown);
    return chosen;
  }

  void print(Output out) {
    TextTable table = new TextTable("GROUP", "NAME", "WORK");
    groups.forEach(
        (group, all) -> all.forEach(each -> table.row(group, each.name(), each.description())));
    table.print(out);
  }
}
