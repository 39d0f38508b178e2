package dev.hiptrace.it.live;

import java.util.List;
import java.util.Map;
import net.openhft.chronicle.bytes.MethodReader;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ChronicleReaderMain;
import net.openhft.chronicle.wire.SelfDescribingMarshallable;

/**
 * Another team's program, with a release of Chronicle of its own and nothing of hiptrace's. It
 * follows a queue with a method reader until the mark "done", and then runs Chronicle's tool.
 */
public final class QueueClient {
  public static final class Op extends SelfDescribingMarshallable {
    String name;
    String kind;
    long beginNs;
    long endNs;
    List<String> path;
    Map<String, String> context;
  }

  public static final class Mark extends SelfDescribingMarshallable {
    String name;
  }

  public interface Listener {
    void op(Op op);

    void mark(Mark mark);
  }

  public static final class Printer implements Listener {
    boolean done;

    @Override
    public void op(Op op) {
      boolean timed = op.endNs > op.beginNs;
      System.out.println(
          "heard %s %s %s %s %s".formatted(op.kind, op.name, timed, op.context, op.path));
    }

    @Override
    public void mark(Mark mark) {
      done = mark.name.equals("done");
    }
  }

  private QueueClient() {}

  public static void main(String[] arguments) throws InterruptedException {
    Printer printer = new Printer();
    try (ChronicleQueue queue = ChronicleQueue.singleBuilder(arguments[0]).build()) {
      MethodReader reader = queue.createTailer().methodReader(printer);
      while (!printer.done) {
        if (!reader.readOne()) {
          Thread.sleep(50);
        }
      }
    }
    ChronicleReaderMain.main(new String[] {"-d", arguments[0]});
  }
}
