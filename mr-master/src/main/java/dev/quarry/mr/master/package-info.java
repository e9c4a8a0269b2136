/** The job master: serves the scheduler over the network and keeps its state in the store. */
@NullMarked
package dev.quarry.mr.master;

import org.jspecify.annotations.NullMarked;
