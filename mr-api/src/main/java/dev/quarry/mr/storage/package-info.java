/** Jobs' files in GFS. */
@NullMarked
package dev.quarry.mr.storage;

import org.jspecify.annotations.NullMarked;
