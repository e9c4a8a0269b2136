/** The masters' replicated, transactional key-value store. Start at {@link Store}. */
@NullMarked
package dev.quarry.consensus;

import org.jspecify.annotations.NullMarked;
