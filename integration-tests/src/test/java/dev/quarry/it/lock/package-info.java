/** The lock service on real clusters. */
@NullMarked
package dev.quarry.it.lock;

import org.jspecify.annotations.NullMarked;
