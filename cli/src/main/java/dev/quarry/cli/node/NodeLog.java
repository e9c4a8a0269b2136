package dev.quarry.cli.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.EncoderBase;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.FileSize;
import dev.quarry.cli.shell.Messages;
import dev.quarry.common.settings.Units;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sets Logback up in code, which starts much faster than from XML. Warnings go to standard error
 * until a node has claimed its folder, and from then on the log goes there.
 */
public final class NodeLog extends ContextAwareBase implements Configurator {
  private static final long FILE_BYTES = 20L * Units.MB;
  private static final int OLD_FILES = 5;

  @Override
  public ExecutionStatus configure(LoggerContext logback) {
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(logback);
    console.setTarget("System.err");
    use(logback, console);
    logback.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
    // It warns at each retry of a peer that is down, and Quarry reports what matters itself.
    logback.getLogger("org.apache.ratis.server.leader.LogAppender").setLevel(Level.ERROR);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Logs why a node is ending, if it got as far as having a log. */
  public static void recordFailure(Throwable cause) {
    // Below the level that reaches standard error, where the command prints the reason itself.
    LoggerFactory.getLogger(Node.class).info("The node has failed and is ending", cause);
  }

  static void keepIn(Path folder) {
    LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
    RollingFileAppender<ILoggingEvent> file = new RollingFileAppender<>();
    file.setContext(logback);
    file.setFile(folder.resolve("node.log").toString());

    FixedWindowRollingPolicy rolling = new FixedWindowRollingPolicy();
    rolling.setContext(logback);
    rolling.setParent(file);
    // Only the file's name is a pattern.
    rolling.setFileNamePattern(folder.toString().replace("%", "\\%") + "/node.%i.log");
    rolling.setMaxIndex(OLD_FILES);
    rolling.start();
    file.setRollingPolicy(rolling);

    SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
    trigger.setMaxFileSize(new FileSize(FILE_BYTES));
    trigger.start();
    file.setTriggeringPolicy(trigger);

    use(logback, file);
    logback.getLogger("dev.quarry").setLevel(Level.INFO);
  }

  private static void use(LoggerContext logback, OutputStreamAppender<ILoggingEvent> appender) {
    appender.setEncoder(new Lines());
    appender.start();
    logback.getLogger(Logger.ROOT_LOGGER_NAME).detachAndStopAllAppenders();
    logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
  }

  /** One line for each event and indented ones for its exception, whatever users' names hold. */
  private static final class Lines extends EncoderBase<ILoggingEvent> {
    @Override
    public byte[] encode(ILoggingEvent event) {
      String source = event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1);
      StringBuilder text = new StringBuilder();
      text.append(event.getInstant().truncatedTo(ChronoUnit.MILLIS))
          .append(' ')
          .append(event.getLevel())
          .append(' ')
          .append(source)
          .append(": ")
          .append(Messages.printable(String.valueOf(event.getFormattedMessage())))
          .append('\n');
      IThrowableProxy thrown = event.getThrowableProxy();
      if (thrown != null) {
        ThrowableProxyUtil.asString(thrown)
            .lines()
            .forEach(
                line -> text.append("  ").append(Messages.printable(line.strip())).append('\n'));
      }
      return text.toString().getBytes(UTF_8);
    }

    @Override
    public byte[] headerBytes() {
      return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
      return new byte[0];
    }
  }
}
