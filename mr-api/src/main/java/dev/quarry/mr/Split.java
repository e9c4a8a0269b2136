package dev.quarry.mr;

import dev.quarry.common.proto.NodeInfo;
import java.util.List;

/**
 * The input of one map.
 *
 * @param name how messages refer to it
 * @param bytes roughly how much it holds
 * @param nodes the nodes that can read it from their own disks
 * @param detail whatever its input format needs to open it
 */
public record Split(String name, long bytes, List<NodeInfo> nodes, Bytes detail) {}
