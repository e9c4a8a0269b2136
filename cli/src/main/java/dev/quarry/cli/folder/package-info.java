/** A cluster's folder and the folders of its nodes. See docs/formats/cluster-folder.md. */
@NullMarked
package dev.quarry.cli.folder;

import org.jspecify.annotations.NullMarked;
