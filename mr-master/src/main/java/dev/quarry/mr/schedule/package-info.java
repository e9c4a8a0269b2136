/** Decides what runs where. It does no I/O, so a simulated cluster can drive it. */
@NullMarked
package dev.quarry.mr.schedule;

import org.jspecify.annotations.NullMarked;
