/** Who a caller is, and how that is proved. */
@NullMarked
package dev.quarry.common.security;

import org.jspecify.annotations.NullMarked;
