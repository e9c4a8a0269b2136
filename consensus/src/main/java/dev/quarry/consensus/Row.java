package dev.quarry.consensus;

/** One result of a scan. */
public record Row<V>(Key key, V value) {}
