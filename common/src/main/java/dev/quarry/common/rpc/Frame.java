package dev.quarry.common.rpc;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Envelope;
import dev.quarry.common.settings.Units;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.FileRegion;
import io.netty.util.ReferenceCounted;

/**
 * The unit on the wire: three 32-bit lengths, then an envelope, a message and a payload of those
 * lengths. Whoever holds a frame releases its {@code body}, of which the payload is a slice.
 */
record Frame(ByteBuf body, int envelopeBytes, int messageBytes) {
  static final int PREFIX_BYTES = 12;
  static final int MAX_BYTES = 32 * Units.MB;

  /** A smaller payload is cheaper to copy behind its header than to send as its own buffer. */
  private static final int COPIED_PAYLOAD_BYTES = 8 * Units.KB;

  Envelope envelope() {
    return parse(Envelope.parser(), 0, envelopeBytes);
  }

  <T> T message(Parser<T> parser) {
    return parse(parser, envelopeBytes, messageBytes);
  }

  ByteBuf payload() {
    int start = envelopeBytes + messageBytes;
    return body.slice(start, body.writerIndex() - start);
  }

  private <T> T parse(Parser<T> parser, int start, int length) {
    try {
      return parser.parseFrom(ByteBufUtil.getBytes(body, start, length));
    } catch (InvalidProtocolBufferException e) {
      throw new QuarryException(ErrorCode.INVALID_ARGUMENT, "a message is malformed", e);
    }
  }

  /**
   * Sends a frame from the channel's event loop, and releases the payload, which is a {@link
   * ByteBuf} or a {@link FileRegion}.
   */
  static void send(
      Channel channel, Envelope envelope, MessageLite message, ReferenceCounted payload) {
    long payloadBytes =
        payload instanceof FileRegion region ? region.count() : ((ByteBuf) payload).readableBytes();
    int headerBytes = envelope.getSerializedSize() + message.getSerializedSize();
    if (headerBytes + payloadBytes > MAX_BYTES) {
      payload.release();
      throw tooLarge(headerBytes + payloadBytes, MAX_BYTES);
    }
    boolean copied = payload instanceof ByteBuf && payloadBytes <= COPIED_PAYLOAD_BYTES;
    ByteBuf head =
        channel
            .alloc()
            .directBuffer(PREFIX_BYTES + headerBytes + (copied ? (int) payloadBytes : 0))
            .writeInt(envelope.getSerializedSize())
            .writeInt(message.getSerializedSize())
            .writeInt((int) payloadBytes)
            .writeBytes(envelope.toByteArray())
            .writeBytes(message.toByteArray());
    if (copied) {
      ByteBuf bytes = (ByteBuf) payload;
      head.writeBytes(bytes, bytes.readerIndex(), bytes.readableBytes());
      bytes.release();
      channel.writeAndFlush(head, channel.voidPromise());
    } else {
      channel.write(head, channel.voidPromise());
      channel.writeAndFlush(payload, channel.voidPromise());
    }
  }

  static QuarryException tooLarge(long bytes, int limit) {
    return new QuarryException(
        ErrorCode.LIMIT_EXCEEDED,
        "a message of " + bytes + " bytes is over the limit of " + Units.formatSize(limit));
  }
}
