package dev.quarry.consensus.cluster;

import dev.quarry.common.Futures;
import dev.quarry.common.QuarryException;
import dev.quarry.common.rpc.Masters;
import dev.quarry.common.rpc.Transport;
import dev.quarry.consensus.StoreConfig;
import dev.quarry.consensus.Stores;
import dev.quarry.consensus.proto.VoteChange;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the running masters, for as long as it takes, to let a new or wiped one join. */
public record MasterSponsor(Transport transport, StoreConfig config) implements Stores.Sponsor {
  private static final Logger LOG = LoggerFactory.getLogger(MasterSponsor.class);
  private static final Duration RETRY_DELAY = Duration.ofMillis(200);

  @Override
  public void setVoting(boolean voting) {
    LOG.info("Joining the other masters: asking to be {}", voting ? "added" : "forgotten");
    Masters others =
        new Masters(
            transport,
            config.masters().stream()
                .filter(master -> !master.name().equals(config.name()))
                .map(StoreConfig.Master::address)
                .toList());
    VoteChange change = VoteChange.newBuilder().setMaster(config.name()).setVoting(voting).build();
    while (true) {
      try {
        others.call(ClusterProtocol.SET_VOTING, change);
        return;
      } catch (QuarryException e) {
        if (!e.code().isTransient()) {
          throw e;
        }
        Futures.await(Futures.after(RETRY_DELAY));
      }
    }
  }
}
