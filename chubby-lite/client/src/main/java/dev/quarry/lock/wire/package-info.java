/** What the lock service's client and server agree on. */
@NullMarked
package dev.quarry.lock.wire;

import org.jspecify.annotations.NullMarked;
