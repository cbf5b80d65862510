package io.kamaji.waker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.value.ClientKind;
import io.kamaji.value.HostPort;
import io.kamaji.value.WakerProbe;
import io.kamaji.waker.WakerMetrics.Outcome;
import io.netty.handler.codec.DecoderException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.util.Optional;
import java.util.function.Consumer;

/** One client's connection, from its first byte until it is joined to an API server or closed. */
final class Connection {
  /**
   * client-go gives a handshake ten seconds, and then fails. If the connection is closed before
   * that, it repeats a read.
   */
  private static final long HOLD_MILLIS = 9000;

  /** A ClientHello fits one TLS record of 16 KiB. */
  private static final int MOST_HELD_BYTES = 17 << 10;

  private enum State {
    READING,
    HELD,
    JOINING,
    OVER
  }

  final Fleet.Sleeper tenant;
  private final Vertx vertx;
  private final NetSocket client;
  private final NetClient dialler;
  private final WakerMetrics metrics;
  private final Buffer received = Buffer.buffer();
  private final ClientHello hello = new ClientHello();
  private State state = State.READING;
  private long timer;

  Connection(
      Vertx vertx,
      NetSocket client,
      Fleet.Sleeper tenant,
      NetClient dialler,
      WakerMetrics metrics) {
    this.vertx = vertx;
    this.client = client;
    this.tenant = tenant;
    this.dialler = dialler;
    this.metrics = metrics;
  }

  void start(Consumer<ClientKind> onHello, Runnable onClosed) {
    timer = vertx.setTimer(HOLD_MILLIS, unused -> giveUp());
    client.handler(bytes -> take(bytes, onHello));
    client.closeHandler(
        unused -> {
          giveUp();
          onClosed.run();
        });
  }

  String clientAddress() {
    return client.remoteAddress().hostAddress();
  }

  boolean awaitsHello() {
    return state == State.READING;
  }

  boolean isOver() {
    return state == State.OVER;
  }

  /** Sends the API server what the client has sent so far, and from then on only copies bytes. */
  void join(HostPort address, Runnable onFailure) {
    if (state != State.HELD) {
      return;
    }
    state = State.JOINING;
    dialler
        .connect(address.port(), address.host())
        .onComplete(
            dialled -> {
              if (dialled.succeeded()) {
                splice(dialled.result());
              } else if (state == State.JOINING) {
                state = State.HELD;
                onFailure.run();
              }
            });
  }

  void end(Outcome outcome) {
    if (finish(outcome)) {
      client.close();
    }
  }

  private void splice(NetSocket server) {
    server.exceptionHandler(endsTheCopy -> {});
    if (!finish(Outcome.JOINED)) {
      server.close();
      return;
    }
    server.write(received);
    client.pipeTo(server);
    server.pipeTo(client);
  }

  private void take(Buffer bytes, Consumer<ClientKind> onHello) {
    if (received.length() + bytes.length() > MOST_HELD_BYTES) {
      end(Outcome.NO_HELLO);
      return;
    }
    received.appendBuffer(bytes);
    if (state != State.READING) {
      return;
    }
    if (!ClientHello.canStartWith(received.getByte(0))) {
      answerProbe();
      return;
    }
    try {
      Optional<String> serverName = hello.add(bytes.getBytes());
      if (serverName.isPresent()) {
        state = State.HELD;
        onHello.accept(ClientKind.sending(serverName.get()));
      }
    } catch (DecoderException e) {
      end(Outcome.NO_HELLO);
    }
  }

  private void answerProbe() {
    String question = WakerProbe.question(tenant.uid());
    String text = received.toString(UTF_8);
    if (text.equals(question)) {
      client.write(WakerProbe.ANSWER);
    }
    if (text.length() >= question.length() || !question.startsWith(text)) {
      end(Outcome.NO_HELLO);
    }
  }

  private void giveUp() {
    end(state == State.READING ? Outcome.NO_HELLO : Outcome.TIMED_OUT);
  }

  private boolean finish(Outcome outcome) {
    if (state == State.OVER) {
      return false;
    }
    state = State.OVER;
    vertx.cancelTimer(timer);
    hello.release();
    metrics.ended(outcome);
    return true;
  }
}
