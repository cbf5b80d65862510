package io.kamaji.waker;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.AbstractSniHandler;
import io.netty.util.concurrent.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the server name in the first bytes of a TLS connection, with Netty's parser. */
final class ClientHello {
  private static final byte HANDSHAKE_RECORD = 22;

  private final EmbeddedChannel parser = new EmbeddedChannel(new NameCatcher());
  private Optional<String> serverName = Optional.empty();

  static boolean canStartWith(byte first) {
    return first == HANDSHAKE_RECORD;
  }

  /**
   * Takes the next bytes. Once the hello is whole, returns its name, or an empty text if it has
   * none.
   *
   * @throws DecoderException if this is not TLS
   */
  Optional<String> add(byte[] bytes) {
    parser.writeInbound(Unpooled.wrappedBuffer(bytes));
    return serverName;
  }

  void release() {
    try {
      parser.finishAndReleaseAll();
    } catch (DecoderException reportedByAdd) {
      // Closing parses the bytes that are left once more.
    }
  }

  private final class NameCatcher extends AbstractSniHandler<String> {
    @Override
    protected Future<String> lookup(ChannelHandlerContext context, @Nullable String name) {
      return context.executor().newSucceededFuture(requireNonNullElse(name, ""));
    }

    @Override
    protected void onLookupComplete(
        ChannelHandlerContext context, @Nullable String name, Future<String> result) {
      serverName = Optional.ofNullable(result.getNow());
      context.pipeline().remove(this);
    }
  }
}
