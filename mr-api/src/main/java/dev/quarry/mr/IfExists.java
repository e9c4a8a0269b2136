package dev.quarry.mr;

/** What a job does about output that is already there. */
public enum IfExists {
  FAIL,
  /** Succeed without running. */
  SKIP,
  /** Swap in the new output atomically, and move the old to the trash. */
  REPLACE
}
