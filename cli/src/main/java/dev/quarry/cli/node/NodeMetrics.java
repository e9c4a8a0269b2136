package dev.quarry.cli.node;

import com.codahale.metrics.Counting;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.quarry.common.Futures;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.MetricList;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Adds the figures that every node has to its registry, and serves them all. */
final class NodeMetrics {
  private NodeMetrics() {}

  static void serve(NodeContext node, @Nullable Store store) {
    MetricRegistry metrics = node.metrics();
    Runtime runtime = Runtime.getRuntime();
    metrics.registerGauge("jvm.heap.used", () -> runtime.totalMemory() - runtime.freeMemory());
    metrics.registerGauge("jvm.heap.max", runtime::maxMemory);
    if (store != null) {
      metrics.registerGauge("store.term", store::term);
      metrics.registerGauge("store.entries", store::entriesCommitted);
      metrics.registerGauge("store.voters", () -> store.voters().size());
    }
    // Off the network thread, as a role's gauge may wait for a lock or a disk.
    ExecutorService reader = Threads.pool("metrics", 1);
    node.server()
        .serve(
            ClusterProtocol.METRICS,
            (call, nothing) -> Futures.supply(reader, () -> read(metrics)));
  }

  private static MetricList read(MetricRegistry metrics) {
    MetricList.Builder list = MetricList.newBuilder();
    new TreeMap<>(metrics.getMetrics())
        .forEach(
            (name, metric) -> {
              if (metric instanceof Counting counting) {
                list.addMetricsBuilder().setName(name).setValue((double) counting.getCount());
              } else if (metric instanceof Gauge<?> gauge
                  && gauge.getValue() instanceof Number value
                  && Double.isFinite(value.doubleValue())) {
                list.addMetricsBuilder().setName(name).setValue(value.doubleValue());
              }
            });
    return list.build();
  }
}
