/** The lock service's API. Start at {@link dev.quarry.lock.LockClient}. */
@NullMarked
package dev.quarry.lock;

import org.jspecify.annotations.NullMarked;
