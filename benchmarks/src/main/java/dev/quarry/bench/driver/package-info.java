/**
 * Workloads that every system's client runs. Peers compile against them, so they use only the JDK.
 */
@NullMarked
package dev.quarry.bench.driver;

import org.jspecify.annotations.NullMarked;
