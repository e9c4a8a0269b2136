/** Quarry's side of the workloads, through its public clients. */
@NullMarked
package dev.quarry.bench.clients;

import org.jspecify.annotations.NullMarked;
