package dev.quarry.gfs.data;

/** A read that is under way. Either await it or close it. */
public interface PieceRead extends AutoCloseable {
  Piece await();

  @Override
  default void close() {}
}
