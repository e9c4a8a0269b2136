/** What a node gives to the roles that run in it. */
@NullMarked
package dev.quarry.common.node;

import org.jspecify.annotations.NullMarked;
