package dev.quarry.mr;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.LongAdder;

/** What a job was submitted with, and what its running task can reach. */
public interface JobContext {
  /** Unique among the cluster's jobs. */
  long jobNumber();

  /** The {@code --input} paths. Fails if there are none. */
  List<String> inputs();

  /** The {@code --output} path. Fails if there is none. */
  String output();

  /** The arguments after the job's name. */
  List<String> args();

  /** The value of {@code --param name=value}. */
  Optional<String> param(String name);

  /** The value of {@code --param name=value}. Fails if it was not given. */
  String requiredParam(String name);

  /** The number of reducers, if the job was submitted with one. */
  OptionalInt reducers();

  /** How many replicas the output should have, if the job was submitted with a number. */
  OptionalInt replicas();

  IfExists ifExists();

  /** The files, as the user who submitted the job sees them. */
  Storage storage();

  /** The running task's number among the job's maps, or among its reducers. */
  int task();

  /** Unique to this attempt at the running task. */
  long attempt();

  /** Returns the task's counter of that name. A job's counters sum its winning attempts'. */
  LongAdder counter(String name);

  /** Says that the task is alive, for one that spends long on a single record. */
  void progress();
}
