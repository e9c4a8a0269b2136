/** The API that a MapReduce job is written against. Start at {@link dev.quarry.mr.Job}. */
@NullMarked
package dev.quarry.mr;

import org.jspecify.annotations.NullMarked;
