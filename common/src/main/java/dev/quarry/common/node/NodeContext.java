package dev.quarry.common.node;

import com.codahale.metrics.MetricRegistry;
import dev.quarry.common.proto.NodeInfo;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.rpc.Transport;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.settings.Settings;
import java.nio.file.Path;
import java.util.List;

/**
 * The surroundings of a role. A role registers its methods with the server when it is constructed.
 *
 * @param data the node's locked data folder, in which each role keeps a folder of its own
 * @param disks the folders for bulk data, one on each disk; the data folder if none was named
 * @param transport calls other nodes as this node
 */
public record NodeContext(
    NodeInfo info,
    Path data,
    List<Path> disks,
    Settings settings,
    ClusterKey key,
    RpcServer server,
    Transport transport,
    Masters masters,
    MetricRegistry metrics) {}
