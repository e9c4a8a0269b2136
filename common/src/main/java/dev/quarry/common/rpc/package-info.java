/** The one transport: authenticated calls, each a protobuf message with an optional raw payload. */
@NullMarked
package dev.quarry.common.rpc;

import org.jspecify.annotations.NullMarked;
