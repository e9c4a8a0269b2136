package dev.quarry.lock.server;

import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.security.Identity;
import dev.quarry.lock.proto.Acl;
import dev.quarry.lock.proto.Metadata;
import java.util.Locale;

/**
 * What a mode's bits allow. Reading a folder is looking into it; writing a file includes locking
 * it.
 */
enum Permission {
  READ(4),
  WRITE(2);

  private final int bit;

  Permission(int bit) {
    this.bit = bit;
  }

  static Acl privateTo(Identity owner) {
    return Acl.newBuilder().setOwner(owner.name()).setGroup(owner.name()).setMode(0600).build();
  }

  boolean isGranted(Identity caller, Acl acl) {
    int shift = caller.name().equals(acl.getOwner()) ? 6 : caller.isIn(acl.getGroup()) ? 3 : 0;
    return caller.isAdmin() || ((acl.getMode() >> shift) & bit) != 0;
  }

  void check(Identity caller, String path, Metadata entry) {
    if (!isGranted(caller, entry.getAcl())) {
      throw new QuarryException(
          ErrorCode.PERMISSION_DENIED,
          caller.name()
              + " may not "
              + name().toLowerCase(Locale.ROOT)
              + " "
              + path
              + ", which belongs to "
              + entry.getAcl().getOwner());
    }
  }
}
