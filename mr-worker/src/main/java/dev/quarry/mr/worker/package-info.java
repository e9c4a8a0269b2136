/** The MapReduce role of a worker node: starts task JVMs, watches them and reports. */
@NullMarked
package dev.quarry.mr.worker;

import org.jspecify.annotations.NullMarked;
