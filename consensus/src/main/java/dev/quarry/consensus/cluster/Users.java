package dev.quarry.consensus.cluster;

import com.google.common.math.LongMath;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Claims;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Token;
import dev.quarry.consensus.Family;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Leadership;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.consensus.proto.IssuedToken;
import dev.quarry.consensus.proto.TokenRequest;
import dev.quarry.consensus.proto.User;
import dev.quarry.consensus.proto.UserList;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds and removes users and issues their tokens. A token proves itself, so all that a master
 * checks on each call is that the token's user has not been removed.
 */
public final class Users implements Leadership {
  private static final Table<User> BY_NAME = new Table<>(Family.CLUSTER, 'u', User.parser());
  private static final Table<User> REMOVED = new Table<>(Family.CLUSTER, 'x', User.parser());
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@-]{0,63}");
  private static final int MAX_GROUPS = 16;
  private static final User FIRST_ADMIN =
      User.newBuilder().setName(Identity.ADMIN_NAME).setAdmin(true).build();

  private final ClusterKey key;
  private final Set<Long> removedSerials = ConcurrentHashMap.newKeySet();

  public Users(RpcServer server, Store store, ClusterKey key) {
    this.key = key;
    server.serve(
        ClusterProtocol.ADD_USER, (call, user) -> store.run(transaction -> add(transaction, user)));
    server.serve(
        ClusterProtocol.REMOVE_USER,
        (call, user) ->
            store.runOnce(
                call.requestId(),
                Nothing.parser(),
                transaction -> remove(transaction, user.getName())));
    server.serve(ClusterProtocol.USERS, (call, nothing) -> store.run(Users::list));
    // Through the store, because only the leader knows whether the caller has been removed.
    server.serve(
        ClusterProtocol.ISSUE_TOKEN,
        (call, request) ->
            store.run(transaction -> issue(call.caller(), request, transaction.now())));
    store.addListener(this);
  }

  /** Throws if the caller's user has been removed. Safe for any thread. */
  public void admit(Identity caller) {
    long serial = caller.claims().getSerial();
    if (serial != 0 && removedSerials.contains(serial)) {
      throw new QuarryException(
          ErrorCode.UNAUTHENTICATED, "the user " + caller.name() + " has been removed");
    }
  }

  @Override
  public void gained(Transaction transaction) {
    transaction
        .scan(REMOVED, Key.EMPTY, Integer.MAX_VALUE)
        .forEach(row -> removedSerials.add(row.value().getSerial()));
  }

  /** Keeps the removals, which were committed and are for good. */
  @Override
  public void lost() {}

  /** The caller picks the serial, which makes a retry recognisable with no token in the store. */
  private IssuedToken add(Transaction transaction, User user) {
    checkName(user.getName());
    user.getGroupsList().forEach(Users::checkName);
    if (user.getGroupsCount() > MAX_GROUPS) {
      throw new QuarryException(
          ErrorCode.LIMIT_EXCEEDED, "a user can be in at most " + MAX_GROUPS + " groups");
    }
    if (user.getSerial() == 0 || transaction.get(REMOVED, Key.of(user.getSerial())) != null) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "a new user needs a new serial");
    }
    User existing = find(transaction, user.getName());
    if (existing != null && !existing.equals(user)) {
      throw new QuarryException(
          ErrorCode.ALREADY_EXISTS, "the user " + user.getName() + " already exists");
    }
    transaction.put(BY_NAME, Key.of(user.getName()), user);
    return tokenFor(
        Claims.newBuilder()
            .setUser(user.getName())
            .addAllGroups(user.getGroupsList())
            .setRole(user.getAdmin() ? Claims.Role.ADMIN : Claims.Role.USER)
            .setSerial(user.getSerial()));
  }

  private Nothing remove(Transaction transaction, String name) {
    User user = find(transaction, name);
    if (user == null) {
      throw new QuarryException(
          ErrorCode.NOT_FOUND, "there is no user " + name + "; see 'quarry user list'");
    }
    if (user.equals(FIRST_ADMIN)) {
      throw new QuarryException(
          ErrorCode.PRECONDITION_FAILED, "the cluster's first administrator cannot be removed");
    }
    transaction.delete(BY_NAME, Key.of(name));
    transaction.put(REMOVED, Key.of(user.getSerial()), user);
    transaction.afterCommit(() -> removedSerials.add(user.getSerial()));
    return Nothing.getDefaultInstance();
  }

  private static UserList list(View view) {
    UserList.Builder list = UserList.newBuilder().addUsers(FIRST_ADMIN);
    view.scan(BY_NAME, Key.EMPTY, Integer.MAX_VALUE).forEach(row -> list.addUsers(row.value()));
    return list.build();
  }

  /** A token that can do no more, and lasts no longer, than the caller's own. */
  private IssuedToken issue(Identity caller, TokenRequest request, long now) {
    admit(caller);
    Claims.Builder claims = caller.claims().toBuilder();
    long expires = LongMath.saturatedAdd(now, Math.max(request.getLifetimeMillis(), 0));
    if (claims.getExpiresMillis() == 0 || expires < claims.getExpiresMillis()) {
      claims.setExpiresMillis(expires);
    }
    return tokenFor(claims.getScope().isEmpty() ? claims.setScope(request.getScope()) : claims);
  }

  private IssuedToken tokenFor(Claims.Builder claims) {
    Token token = key.issue(new Identity(claims.build()));
    return IssuedToken.newBuilder().setToken(token.encode()).build();
  }

  private static @Nullable User find(View view, String name) {
    return name.equals(FIRST_ADMIN.getName()) ? FIRST_ADMIN : view.get(BY_NAME, Key.of(name));
  }

  private static void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new QuarryException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + name + "' is not a valid name; use up to 64 letters, digits and _ . @ -");
    }
  }
}
