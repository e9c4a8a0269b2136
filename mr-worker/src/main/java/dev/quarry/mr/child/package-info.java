/** The task JVM: a worker's child process, in which users' code runs. */
@NullMarked
package dev.quarry.mr.child;

import org.jspecify.annotations.NullMarked;
