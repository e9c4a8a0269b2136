/** Apache Ratis, set up to carry batches of key changes into the database. */
@NullMarked
package dev.quarry.consensus.raft;

import org.jspecify.annotations.NullMarked;
