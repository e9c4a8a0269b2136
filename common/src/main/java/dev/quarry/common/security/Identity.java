package dev.quarry.common.security;

import dev.quarry.common.proto.Claims;
import java.util.List;

/** An authenticated caller. */
public record Identity(Claims claims) {
  /** The user name of the administrator that every cluster starts with. */
  public static final String ADMIN_NAME = "admin";

  public static Identity admin() {
    return new Identity(Claims.newBuilder().setUser(ADMIN_NAME).setRole(Claims.Role.ADMIN).build());
  }

  /** A node of the cluster. What it creates belongs to the administrator. */
  public static Identity node() {
    return new Identity(Claims.newBuilder().setUser(ADMIN_NAME).setRole(Claims.Role.NODE).build());
  }

  public static Identity user(String name, String... groups) {
    return new Identity(Claims.newBuilder().setUser(name).addAllGroups(List.of(groups)).build());
  }

  public String name() {
    return claims.getUser();
  }

  /** Every user is also the member of a group with the user's own name. */
  public boolean isIn(String group) {
    return group.equals(name()) || claims.getGroupsList().contains(group);
  }

  /** Whether permission checks are waived, as they are for administrators and nodes. */
  public boolean isAdmin() {
    return claims.getRole() == Claims.Role.ADMIN || isNode();
  }

  public boolean isNode() {
    return claims.getRole() == Claims.Role.NODE;
  }

  public boolean hasExpired(long nowMillis) {
    return claims.getExpiresMillis() != 0 && nowMillis >= claims.getExpiresMillis();
  }
}
