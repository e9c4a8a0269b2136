/** The inputs that all systems share, and the checks of what jobs make of them. */
@NullMarked
package dev.quarry.bench.inputs;

import org.jspecify.annotations.NullMarked;
