/** The lock service on the leading master. All of its state is guarded by the store's lock. */
@NullMarked
package dev.quarry.lock.server;

import org.jspecify.annotations.NullMarked;
