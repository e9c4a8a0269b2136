/**
 * Runs one attempt at a task. It knows the cluster only through {@link dev.quarry.mr.task.Site}.
 */
@NullMarked
package dev.quarry.mr.task;

import org.jspecify.annotations.NullMarked;
