package dev.quarry.mr;

/** The value of records that are only a key. */
public enum None {
  NONE
}
