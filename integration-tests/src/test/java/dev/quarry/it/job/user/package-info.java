/** Jobs as a user would write them. The tests pack them into a jar. */
@NullMarked
package dev.quarry.it.job.user;

import org.jspecify.annotations.NullMarked;
