package dev.quarry.mr.child;

import static java.util.Objects.requireNonNull;

import dev.quarry.common.rpc.Masters;
import dev.quarry.common.security.Profile;
import dev.quarry.common.security.Token;
import dev.quarry.gfs.Gfs;
import dev.quarry.mr.client.JobJars;
import dev.quarry.mr.proto.Assignment;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The connections and class loaders that a task JVM keeps from one task to the next. */
final class ClusterAccess {
  private static final int MAX_LOADERS = 8;

  /** Connections made with one token. */
  record Connection(String token, Masters masters, Gfs gfs) {}

  /** By the jars' hashes, the least recently used first. */
  private final Map<List<String>, URLClassLoader> loaders = new LinkedHashMap<>(16, 0.75f, true);

  private @Nullable Connection connection;

  Connection connect(Assignment assignment) {
    if (connection != null
        && connection.token.equals(assignment.getToken())
        && connection.masters.addresses().equals(assignment.getMastersList())) {
      return connection;
    }
    if (connection != null) {
      connection.gfs.close();
      connection.masters.close();
    }
    Masters masters =
        Masters.connect(
            new Profile(assignment.getMastersList(), Token.decode(assignment.getToken())));
    Gfs.Options near = Gfs.Options.DEFAULTS.near(assignment.getWorker().getNode().getAddress());
    connection = new Connection(assignment.getToken(), masters, new Gfs(masters, near));
    return connection;
  }

  ClassLoader classLoader(Assignment assignment) throws IOException {
    List<String> hashes = List.copyOf(assignment.getTask().getJob().getJarsList());
    if (hashes.isEmpty()) {
      return ClusterAccess.class.getClassLoader();
    }
    URLClassLoader loader = loaders.get(hashes);
    if (loader == null) {
      loader = new URLClassLoader(download(hashes, assignment), getClass().getClassLoader());
      loaders.put(hashes, loader);
      if (loaders.size() > MAX_LOADERS) {
        requireNonNull(loaders.remove(loaders.keySet().iterator().next())).close();
      }
    }
    return loader;
  }

  private URL[] download(List<String> hashes, Assignment assignment) throws IOException {
    String user = assignment.getTask().getOwner().getUser();
    Path cache = Path.of(assignment.getJarFolder());
    URL[] jars = new URL[hashes.size()];
    for (int i = 0; i < jars.length; i++) {
      jars[i] =
          JobJars.download(connect(assignment).gfs, user, hashes.get(i), cache).toUri().toURL();
    }
    return jars;
  }
}
