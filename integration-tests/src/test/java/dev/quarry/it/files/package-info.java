/** The file system on real clusters. */
@NullMarked
package dev.quarry.it.files;

import org.jspecify.annotations.NullMarked;
