package dev.quarry.mr.master;

import com.google.protobuf.MessageLite;
import com.google.protobuf.UInt64Value;
import dev.quarry.consensus.Family;
import dev.quarry.consensus.Key;
import dev.quarry.consensus.Row;
import dev.quarry.consensus.Table;
import dev.quarry.consensus.Transaction;
import dev.quarry.consensus.View;
import dev.quarry.mr.proto.AttemptStatus;
import dev.quarry.mr.proto.JobStatus;
import dev.quarry.mr.proto.SplitPage;
import dev.quarry.mr.proto.SplitSpec;
import dev.quarry.mr.proto.Winner;
import dev.quarry.mr.protocol.JobStates;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The jobs' rows in the store. docs/formats/jobs.md describes them. */
final class JobTables {
  static final Table<JobStatus> JOBS = new Table<>(Family.JOBS, 'j', JobStatus.parser());
  static final Table<SplitPage> SPLITS = new Table<>(Family.JOBS, 's', SplitPage.parser());
  static final Table<Winner> WINNERS = new Table<>(Family.JOBS, 'w', Winner.parser());
  static final Table<AttemptStatus> ATTEMPTS =
      new Table<>(Family.JOBS, 'a', AttemptStatus.parser());

  private static final Table<UInt64Value> IDS = new Table<>(Family.JOBS, 'i', UInt64Value.parser());
  private static final Table<UInt64Value> META =
      new Table<>(Family.JOBS, 'm', UInt64Value.parser());
  private static final Key VERSION_KEY = Key.of("version");
  private static final Key LAST_JOB_KEY = Key.of("last-job");
  private static final long VERSION = 1;
  private static final int PURGE_JOBS = 10;
  private static final int PURGE_ROWS = 500;

  private JobTables() {}

  static boolean isNewerFormat(View view) {
    return meta(view, VERSION_KEY) > VERSION;
  }

  static long lastJob(View view) {
    return meta(view, LAST_JOB_KEY);
  }

  static void add(Transaction transaction, JobStatus job) {
    transaction.put(META, VERSION_KEY, UInt64Value.of(VERSION));
    transaction.put(META, LAST_JOB_KEY, UInt64Value.of(job.getNumber()));
    transaction.put(IDS, Key.of(job.getId()), UInt64Value.of(job.getNumber()));
    transaction.put(JOBS, Key.of(job.getNumber()), job);
  }

  /** The latest job with this id. */
  static @Nullable JobStatus find(View view, String id) {
    UInt64Value number = view.get(IDS, Key.of(id));
    return number == null ? null : view.get(JOBS, Key.of(number.getValue()));
  }

  static <V extends MessageLite> List<V> all(View view, Table<V> table, Key prefix) {
    return view.scan(table, prefix, prefix, Integer.MAX_VALUE).stream().map(Row::value).toList();
  }

  static List<SplitSpec> splits(View view, JobStatus job) {
    return all(view, SPLITS, Key.of(job.getNumber(), job.getPlan().getAttempt())).stream()
        .flatMap(page -> page.getSplitsList().stream())
        .toList();
  }

  /** Deletes some rows of the ended jobs that are older than the latest {@code keep}. */
  static void purge(Transaction transaction, int keep) {
    long newestToGo = lastJob(transaction) - keep;
    if (newestToGo <= 0) {
      return;
    }
    for (Row<JobStatus> row : transaction.scan(JOBS, Key.EMPTY, Key.EMPTY, PURGE_JOBS)) {
      JobStatus job = row.value();
      boolean due = job.getNumber() <= newestToGo && JobStates.hasEnded(job.getState());
      if (due
          && purge(transaction, SPLITS, row.key())
          && purge(transaction, WINNERS, row.key())
          && purge(transaction, ATTEMPTS, row.key())) {
        if (Objects.equals(job, find(transaction, job.getId()))) {
          transaction.delete(IDS, Key.of(job.getId()));
        }
        transaction.delete(JOBS, row.key());
      }
    }
  }

  /** Deletes a page of a job's rows, and returns whether that was the last. */
  private static boolean purge(Transaction transaction, Table<?> table, Key job) {
    List<? extends Row<?>> rows = transaction.scan(table, job, job, PURGE_ROWS);
    rows.forEach(row -> transaction.delete(table, row.key()));
    return rows.size() < PURGE_ROWS;
  }

  private static long meta(View view, Key key) {
    UInt64Value value = view.get(META, key);
    return value == null ? 0 : value.getValue();
  }
}
