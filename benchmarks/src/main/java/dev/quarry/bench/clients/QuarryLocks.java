package dev.quarry.bench.clients;

import dev.quarry.bench.driver.Driver;
import dev.quarry.bench.driver.LockWorkloads;
import dev.quarry.common.security.Profile;
import dev.quarry.lock.Condition;
import dev.quarry.lock.Lock;
import dev.quarry.lock.LockClient;
import dev.quarry.lock.Session;
import java.util.ArrayList;
import java.util.List;

/** Runs one of the {@link LockWorkloads} on Quarry. */
public record QuarryLocks(LockClient client, Session session) implements LockWorkloads.Client {
  public static void main(String[] args) {
    Driver.exitAfter(
        () -> {
          List<LockClient> clients = new ArrayList<>();
          LockWorkloads.run(
              args[0],
              number -> {
                LockClient client = LockClient.connect(Profile.load(Profile.defaultLocation()));
                clients.add(client);
                return new QuarryLocks(client, client.openSession());
              });
          clients.forEach(LockClient::close);
        });
  }

  @Override
  public void create(String path, byte[] value) {
    client.write(path, value, Condition.ABSENT);
  }

  @Override
  public void write(String path, byte[] value) {
    client.write(path, value);
  }

  @Override
  public byte[] read(String path) {
    return client.read(path).orElseThrow().bytes().toByteArray();
  }

  @Override
  public void whileLocked(String path, Driver.Action work) throws Exception {
    try (Lock lock = session.lock(path)) {
      work.run();
    }
  }
}
