/** The namespace, extent lists and chunk table: rules over a transaction, with no other I/O. */
@NullMarked
package dev.quarry.gfs.master.tree;

import org.jspecify.annotations.NullMarked;
