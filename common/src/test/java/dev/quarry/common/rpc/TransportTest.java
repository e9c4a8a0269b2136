package dev.quarry.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.codahale.metrics.MetricRegistry;
import com.google.common.net.HostAndPort;
import dev.quarry.common.ErrorCode;
import dev.quarry.common.Futures;
import dev.quarry.common.NotLeaderException;
import dev.quarry.common.QuarryException;
import dev.quarry.common.proto.Claims;
import dev.quarry.common.proto.Nothing;
import dev.quarry.common.proto.RequestId;
import dev.quarry.common.security.ClusterKey;
import dev.quarry.common.security.Identity;
import dev.quarry.common.security.Token;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransportTest {
  private static final Nothing NOTHING = Nothing.getDefaultInstance();
  private static final Method<Nothing, Nothing> ECHO = method("Echo", Method.Access.USER);
  private static final Method<Nothing, Nothing> FOR_NODES = method("ForNodes", Method.Access.NODE);
  private static final Method<Nothing, Nothing> OTHER = method("Other", Method.Access.USER);

  private final ClusterKey key = ClusterKey.generate();
  private final Transport transport = new Transport(key.issue(Identity.user("reader")));
  private final RpcServer server = newServer();
  private final Endpoint endpoint = transport.endpoint(server.address());

  private static Method<Nothing, Nothing> method(String name, Method.Access access) {
    return Method.of(name, access, Nothing.parser(), Nothing.parser());
  }

  private RpcServer newServer() {
    RpcServer made =
        new RpcServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            transport,
            key,
            new MetricRegistry());
    made.serve(
        ECHO,
        (call, request) -> {
          call.attach(call.payload().retain());
          return completedFuture(NOTHING);
        });
    made.serve(FOR_NODES, (call, request) -> completedFuture(NOTHING));
    made.start();
    return made;
  }

  @AfterEach
  void stop() {
    server.close();
    transport.close();
  }

  private static void assertFails(Future<?> call, ErrorCode code) {
    assertThatThrownBy(() -> Futures.await(call))
        .isInstanceOfSatisfying(QuarryException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void overlappingPayloadsOfAllSizesArriveWhole() {
    Random random = new Random(1);
    List<byte[]> sent = new ArrayList<>();
    List<CompletableFuture<Reply<Nothing>>> replies = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      byte[] bytes = new byte[random.nextInt(1 << random.nextInt(22))];
      random.nextBytes(bytes);
      sent.add(bytes);
      replies.add(
          endpoint.submit(ECHO, NOTHING, null, Unpooled.wrappedBuffer(bytes), ECHO.timeout()));
    }
    for (int i = 0; i < sent.size(); i++) {
      try (Reply<Nothing> reply = Futures.await(replies.get(i))) {
        assertThat(ByteBufUtil.getBytes(reply.payload())).isEqualTo(sent.get(i));
      }
    }
  }

  @Test
  void aFileIsSentAsThePayload(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "0123456789");
    server.serve(
        OTHER,
        (call, request) -> {
          call.attach(FileChannel.open(file), 2, 5);
          return completedFuture(NOTHING);
        });
    try (Reply<Nothing> reply = Futures.await(endpoint.fetch(OTHER, NOTHING))) {
      assertThat(reply.payload().toString(UTF_8)).isEqualTo("23456");
    }
  }

  @Test
  void refusalsKeepTheirCodeAndLeaveTheConnectionUsable() {
    assertFails(endpoint.call(FOR_NODES, NOTHING), ErrorCode.PERMISSION_DENIED);
    assertFails(endpoint.call(OTHER, NOTHING), ErrorCode.UNSUPPORTED);
    ByteBuf huge = Unpooled.wrappedBuffer(new byte[Frame.MAX_BYTES]);
    assertFails(endpoint.send(ECHO, NOTHING, huge), ErrorCode.LIMIT_EXCEEDED);
    assertThat(Futures.await(endpoint.call(ECHO, NOTHING))).isEqualTo(NOTHING);
  }

  @Test
  void aCallEndsAtItsDeadline() {
    server.serve(OTHER, (call, request) -> new CompletableFuture<>());
    assertFails(
        endpoint.call(OTHER.withTimeout(Duration.ofMillis(50)), NOTHING), ErrorCode.TIMEOUT);
  }

  @Test
  void foreignAlteredAndExpiredTokensAreRefused() {
    Claims expired = Claims.newBuilder().setUser("reader").setExpiresMillis(1).build();
    for (Token token :
        List.of(
            ClusterKey.generate().issue(Identity.admin()),
            new Token(Identity.admin().claims().toByteString(), transport.token().secret()),
            key.issue(new Identity(expired)))) {
      try (Transport stranger = new Transport(token)) {
        assertFails(
            stranger.endpoint(server.address()).call(ECHO, NOTHING), ErrorCode.UNAUTHENTICATED);
      }
    }
  }

  @Test
  void garbageClosesOnlyItsOwnConnection() throws IOException {
    int port = HostAndPort.fromString(server.address()).getPort();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains("over the limit");
    }
    assertThat(Futures.await(endpoint.call(ECHO, NOTHING))).isEqualTo(NOTHING);
  }

  @Test
  void aRedirectedRequestKeepsItsId() {
    List<RequestId> seen = new CopyOnWriteArrayList<>();
    try (RpcServer leader = newServer()) {
      server.serve(
          OTHER,
          (call, request) -> {
            seen.add(call.requestId());
            throw new NotLeaderException(leader.address());
          });
      leader.serve(
          OTHER,
          (call, request) -> {
            seen.add(call.requestId());
            return completedFuture(NOTHING);
          });
      Masters masters = new Masters(transport, List.of(server.address()));
      masters.call(OTHER.takingEffectOnce(), NOTHING);
      masters.call(OTHER.takingEffectOnce(), NOTHING);
    }
    assertThat(seen).extracting(RequestId::getSequence).containsExactly(1L, 1L, 2L);
  }

  @Test
  void aClusterThatIsDownIsReportedWithoutRetries() {
    server.close();
    assertThatThrownBy(() -> new Masters(transport, List.of(server.address())).call(ECHO, NOTHING))
        .hasMessageContaining("no master is running at " + server.address());
  }
}
