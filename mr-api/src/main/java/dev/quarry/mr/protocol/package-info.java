/** The calls between job clients, masters, workers and tasks. */
@NullMarked
package dev.quarry.mr.protocol;

import org.jspecify.annotations.NullMarked;
