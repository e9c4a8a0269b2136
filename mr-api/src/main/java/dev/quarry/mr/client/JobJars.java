package dev.quarry.mr.client;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.gfs.Gfs;
import dev.quarry.gfs.GfsOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.jar.JarFile;

/** Keeps jobs' jars in GFS under their SHA-256, so that each is uploaded and downloaded once. */
public final class JobJars {
  private static final String FOLDER = "/.quarry/jars/";

  private JobJars() {}

  /** Returns a local copy of a stored jar, fetching it unless the cache has it. */
  public static Path download(Gfs gfs, String user, String hash, Path cache) throws IOException {
    Path jar = cache.resolve(hash + ".jar");
    if (!Files.exists(jar)) {
      Path partial = Files.createTempFile(cache, hash, ".part");
      try (InputStream in = gfs.open(pathOf(user, hash))) {
        Files.copy(in, partial, StandardCopyOption.REPLACE_EXISTING);
        if (!hash(partial).equals(hash)) {
          throw new QuarryException(
              ErrorCode.PRECONDITION_FAILED, pathOf(user, hash) + " was altered; remove it");
        }
        Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return jar;
  }

  /** Stores a jar unless the cluster has it, and returns its hash. */
  static String upload(Gfs gfs, String user, Path jar) {
    try {
      String hash = hash(jar);
      if (gfs.find(pathOf(user, hash)).isEmpty()) {
        new JarFile(jar.toFile()).close();
        store(gfs, jar, pathOf(user, hash));
      }
      return hash;
    } catch (IOException e) {
      throw QuarryException.from(e).during("cannot use the jar " + jar);
    }
  }

  private static void store(Gfs gfs, Path jar, String path) throws IOException {
    GfsOutputStream out = gfs.create(path);
    try {
      Files.copy(jar, out);
      out.close();
    } catch (IOException e) {
      out.abort();
      // Another client may have stored the same bytes meanwhile.
      if (QuarryException.from(e).code() != ErrorCode.ALREADY_EXISTS) {
        throw e;
      }
    }
  }

  private static String hash(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  private static String pathOf(String user, String hash) {
    return FOLDER + user + "/" + hash + ".jar";
  }
}
