/** What all commands share: options, output, progress, errors and exit statuses. */
@NullMarked
package dev.quarry.cli.shell;

import org.jspecify.annotations.NullMarked;
