/** Input and output formats for files. */
@NullMarked
package dev.quarry.mr.format;

import org.jspecify.annotations.NullMarked;
