package dev.quarry.mr.schedule;

/** How near a task is to its input, best first. */
enum Locality {
  NODE("maps.node-local"),
  RACK("maps.rack-local"),
  REMOTE("maps.remote");

  final String counter;

  Locality(String counter) {
    this.counter = counter;
  }
}
