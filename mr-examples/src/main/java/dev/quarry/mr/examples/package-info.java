/** The bundled jobs. They use only the public API. */
@NullMarked
package dev.quarry.mr.examples;

import org.jspecify.annotations.NullMarked;
