/** What the GFS master stores. {@code docs/formats/namespace.md} describes it. */
@NullMarked
package dev.quarry.gfs.master.schema;

import org.jspecify.annotations.NullMarked;
