package dev.quarry.mr.master;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.util.concurrent.AbstractIdleService;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.Threads;
import dev.quarry.common.node.NodeContext;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.rpc.Call;
import dev.quarry.common.rpc.RpcServer;
import dev.quarry.consensus.Leadership;
import dev.quarry.consensus.Store;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.mr.proto.AttemptId;
import dev.quarry.mr.proto.JobSpec;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.MapOutputs;
import dev.quarry.mr.proto.MapOutputsRequest;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.WaitRequest;
import dev.quarry.mr.protocol.JobProtocol;
import dev.quarry.mr.protocol.JobStates;
import dev.quarry.mr.schedule.Scheduler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The job master's role in a node. It is active while this master leads. */
public final class JobMaster extends AbstractIdleService {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final Duration REDUCER_WAIT = Duration.ofMillis(400);

  private final NodeContext node;
  private final Store store;
  private final ScheduledExecutorService timer = Threads.timer("mr-master");

  /** Guarded by the store's lock. */
  private @Nullable Jobs active;

  public JobMaster(NodeContext node, Store store) {
    this.node = node;
    this.store = store;
    RpcServer server = node.server();
    server.serve(JobProtocol.Jobs.SUBMIT, this::submit);
    server.serve(JobProtocol.Jobs.WAIT, this::await);
    server.serve(
        JobProtocol.Jobs.KILL,
        (call, job) -> run((jobs, view) -> jobs.kill(view, call.caller(), job.getId())));
    server.serve(
        JobProtocol.History.LIST,
        (call, nothing) -> run((jobs, view) -> jobs.list(view, call.caller())));
    server.serve(
        JobProtocol.History.ATTEMPTS,
        (call, request) -> run((jobs, view) -> jobs.attempts(view, call.caller(), request)));
    server.serve(
        JobProtocol.Nodes.REPORT,
        (call, report) -> run((jobs, view) -> jobs.scheduler.report(report)));
    server.serve(JobProtocol.Tasks.ADD_SPLITS, this::addSplits);
    server.serve(JobProtocol.Tasks.MAP_OUTPUTS, this::mapOutputs);
    store.addListener(
        new Leadership() {
          @Override
          public void gained(Transaction transaction) {
            active = JobTables.isNewerFormat(transaction) ? null : takeOver(transaction);
          }

          @Override
          public void lost() {
            active = null;
          }
        });
  }

  /** Whether the worker can be given tasks. Call it under the store's lock. */
  public boolean knowsWorker(String name) {
    return active != null && active.scheduler.knowsWorker(name);
  }

  @Override
  protected void startUp() {
    int history = node.settings().get(JobMasterSettings.HISTORY);
    Threads.repeat(
        timer,
        Scheduler.TICK,
        () ->
            update(
                (jobs, transaction) -> {
                  jobs.scheduler.tick();
                  JobTables.purge(transaction, history);
                }));
  }

  @Override
  protected void shutDown() {
    timer.shutdownNow();
  }

  private Jobs takeOver(View saved) {
    StoreEffects effects =
        new StoreEffects(
            node.transport(),
            (attempt, why) ->
                timer.execute(
                    () -> update((jobs, view) -> jobs.scheduler.startFailed(attempt, why))));
    Duration timeout = node.settings().get(JobMasterSettings.WORKER_TIMEOUT);
    return new Jobs(
        new Scheduler(store.term(), timeout, effects, System::currentTimeMillis), effects, saved);
  }

  private CompletableFuture<JobStatus> submit(Call call, JobSpec spec) {
    return store.runOnce(
        call.requestId(),
        JobStatus.parser(),
        withEffects((jobs, transaction) -> jobs.submit(transaction, call.caller(), spec)));
  }

  private CompletableFuture<JobStatus> await(Call call, WaitRequest request) {
    long millis = Math.min(request.getMillis(), LONGEST_WAIT.toMillis());
    return poll(
        (jobs, view) -> jobs.status(view, call.caller(), request.getId()),
        (jobs, job) ->
            millis <= 0 || JobStates.hasEnded(job.getState())
                ? Optional.empty()
                : Optional.of(
                    jobs.effects.jobEnded.await(job.getNumber(), Duration.ofMillis(millis))));
  }

  private CompletableFuture<MapOutputs> mapOutputs(Call call, MapOutputsRequest request) {
    AttemptId reducer = request.getReducer();
    return poll(
        (jobs, view) -> jobs.schedulerFor(view, call.caller(), reducer).mapOutputs(request),
        (jobs, found) ->
            found.getOutputsCount() > 0
                ? Optional.empty()
                : Optional.of(jobs.effects.mapFinished.await(reducer.getJob(), REDUCER_WAIT)));
  }

  private CompletableFuture<Nothing> addSplits(Call call, SplitPage page) {
    return update(
        (jobs, view) -> jobs.schedulerFor(view, call.caller(), page.getAttempt()).addSplits(page));
  }

  /** Answers a query at once, or asks again when the news that its answer calls for has come. */
  private <R> CompletableFuture<R> poll(
      BiFunction<Jobs, Transaction, R> query,
      BiFunction<Jobs, R, Optional<CompletableFuture<?>>> news) {
    return run((jobs, transaction) -> {
          R answer = query.apply(jobs, transaction);
          return news.apply(jobs, answer)
              .map(event -> event.thenComposeAsync(happened -> run(query), timer))
              .orElse(completedFuture(answer));
        })
        .thenCompose(answer -> answer);
  }

  private CompletableFuture<Nothing> update(BiConsumer<Jobs, Transaction> change) {
    return run(
        (jobs, transaction) -> {
          change.accept(jobs, transaction);
          return Nothing.getDefaultInstance();
        });
  }

  private <R> CompletableFuture<R> run(BiFunction<Jobs, Transaction, R> work) {
    return store.run(withEffects(work));
  }

  private <R> Function<Transaction, R> withEffects(BiFunction<Jobs, Transaction, R> work) {
    return transaction -> {
      Jobs jobs = active;
      if (jobs == null) {
        throw new QuarryException(
            ErrorCode.UNSUPPORTED, "the job history has a format that needs a newer Quarry");
      }
      R result = work.apply(jobs, transaction);
      jobs.effects.applyTo(transaction);
      return result;
    };
  }
}
