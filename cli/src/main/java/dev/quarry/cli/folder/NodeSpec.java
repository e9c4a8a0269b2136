package dev.quarry.cli.folder;

import com.google.common.primitives.Ints;
import dev.quarry.consensus.proto.Member;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * One node of a cluster's layout.
 *
 * @param raftAddress empty for a worker
 * @param disks the folders for bulk data; none means the node's data folder
 */
public record NodeSpec(
    String name, Role role, String address, String raftAddress, String rack, List<Path> disks) {

  /** What a node runs. */
  public enum Role {
    MASTER,
    WORKER;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Masters first, and worker-2 before worker-10. */
  public static final Comparator<String> NAME_ORDER =
      Comparator.<String, String>comparing(name -> name.replaceAll("\\d+$", ""))
          .thenComparing(String::length)
          .thenComparing(Comparator.naturalOrder());

  /** The number that the name ends in, or 0. */
  public int number() {
    return Objects.requireNonNullElse(Ints.tryParse(name.substring(name.lastIndexOf('-') + 1)), 0);
  }

  public boolean isMaster() {
    return role == Role.MASTER;
  }

  public Member member() {
    return Member.newBuilder()
        .setName(name)
        .setRole(role.label())
        .setAddress(address)
        .setRack(rack)
        .build();
  }
}
