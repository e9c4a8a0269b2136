package dev.quarry.cli.user;

import com.google.common.collect.ImmutableMap;
import dev.quarry.cli.shell.Exit;
import dev.quarry.cli.shell.Messages;
import dev.quarry.cli.shell.ReportingCommand;
import dev.quarry.cli.shell.Subcommand;
import dev.quarry.cli.shell.Subcommands;
import dev.quarry.cli.shell.TextTable;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.security.Profile;
import dev.quarry.common.security.Token;
import dev.quarry.consensus.cluster.ClusterProtocol;
import dev.quarry.consensus.proto.TokenRequest;
import dev.quarry.consensus.proto.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code user} group. */
@Command(
    name = "user",
    description = "Manage users and their tokens.",
    footer = "  quarry user add ada --profile ada.profile")
@Subcommands({
  UserCommands.Add.class,
  UserCommands.ListAll.class,
  UserCommands.Remove.class,
  UserCommands.PrintToken.class
})
public final class UserCommands {
  @Command(
      name = "add",
      description = "Add a user, and write the profile that the user passes to --cluster.",
      footer = "  quarry user add ada --group research --profile ada.profile")
  static final class Add extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "Up to 64 letters, digits and _ . @ -")
    private String name = "";

    @Option(
        names = "--profile",
        required = true,
        paramLabel = "FILE",
        description = "Where to write the profile. Whoever can read it can act as the user.")
    private Path profile = Path.of("");

    @Option(names = "--group", paramLabel = "GROUP", description = "A group that the user is in.")
    private Set<String> groups = new LinkedHashSet<>();

    @Option(names = "--admin", description = "Make the user an administrator.")
    private boolean admin;

    @Option(names = "--force", description = "Replace FILE if it exists.")
    private boolean force;

    @Override
    protected void run() {
      if (Files.exists(profile) && !force) {
        throw new QuarryException(
            ErrorCode.ALREADY_EXISTS, profile + " already exists; --force replaces it");
      }
      User user =
          User.newBuilder()
              .setName(name)
              .addAllGroups(groups)
              .setAdmin(admin)
              .setSerial(new SecureRandom().nextLong() | 1)
              .build();
      Token token = Token.decode(masters().call(ClusterProtocol.ADD_USER, user).getToken());
      try {
        new Profile(masters().addresses(), token).save(profile);
      } catch (IOException e) {
        masters().call(ClusterProtocol.REMOVE_USER, user);
        throw QuarryException.from(e).during("cannot write " + profile + ", so no user was added");
      }
      Messages.note("Added " + name + ", who reaches the cluster with --cluster " + profile);
    }
  }

  @Command(name = "list", description = "List the users.", footer = "  quarry user list")
  static final class ListAll extends ReportingCommand {
    record Listed(String name, boolean admin, List<String> groups) {}

    @Override
    protected void run() {
      List<Listed> users =
          masters()
              .call(ClusterProtocol.USERS, Nothing.getDefaultInstance())
              .getUsersList()
              .stream()
              .map(user -> new Listed(user.getName(), user.getAdmin(), user.getGroupsList()))
              .toList();
      if (json) {
        out().json(users);
        return;
      }
      TextTable table = new TextTable("USER", "ROLE", "GROUPS");
      for (Listed user : users) {
        String groups = user.groups().isEmpty() ? "-" : String.join(",", user.groups());
        table.row(user.name(), user.admin() ? "administrator" : "user", groups);
      }
      table.print(out());
    }
  }

  @Command(
      name = "remove",
      description = "Remove a user, whose profiles and tokens stop working. The user's files stay.",
      footer = "  quarry user remove ada")
  static final class Remove extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    private String name = "";

    @Override
    protected void run() {
      masters().call(ClusterProtocol.REMOVE_USER, User.newBuilder().setName(name).build());
    }
  }

  @Command(
      name = "token",
      description = "Print a token that acts as you for a limited time.",
      footer = "  quarry user token --expires 7d")
  static final class PrintToken extends ReportingCommand {
    @Option(
        names = "--expires",
        paramLabel = "TIME",
        description = "How long it lasts. Default: 24h.")
    private Duration lifetime = Duration.ofDays(1);

    @Option(names = "--scope", paramLabel = "metrics", description = "Let it read only metrics.")
    private String scope = "";

    @Override
    protected void run() {
      if (!scope.isEmpty() && !scope.equals(ClusterProtocol.METRICS_SCOPE)) {
        throw Exit.usage("the only scope is " + ClusterProtocol.METRICS_SCOPE);
      }
      if (lifetime.isZero()) {
        throw Exit.usage("--expires must be longer than 0s");
      }
      TokenRequest request =
          TokenRequest.newBuilder().setLifetimeMillis(lifetime.toMillis()).setScope(scope).build();
      String token = masters().call(ClusterProtocol.ISSUE_TOKEN, request).getToken();
      if (json) {
        long expires = Token.decode(token).identity().claims().getExpiresMillis();
        out()
            .json(
                ImmutableMap.of(
                    "token", token, "expires", Instant.ofEpochMilli(expires).toString()));
      } else {
        out().line(token);
      }
    }
  }
}
