import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Runs commands from its arguments and then from standard input, one a line, and ends when the input does.
 *
 * <p>"Heap.churn 200" calls the public static method churn of class Heap, with int, long or String parameters. The
 * reply is one line: "reply N: " and the result, or "failed " and the exception. Written for Java 8.
 */
public final class Workload {
  public static void ready() {}

  public static void exit(int status) {
    System.exit(status);
  }

  public static void main(String[] commands) throws Exception {
    int replies = 0;
    for (String command : commands) {
      reply(++replies, command);
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String command; (command = input.readLine()) != null;) {
      reply(++replies, command);
    }
  }

  private static void reply(int number, String command) {
    Object result;
    try {
      result = call(command.split(" "));
    } catch (InvocationTargetException e) {
      result = "failed " + e.getCause();
    } catch (ReflectiveOperationException | RuntimeException e) {
      result = "failed " + e;
    }
    System.out.print("reply " + number + ": " + (result == null ? "" : result) + "\n");
    System.out.flush();
  }

  private static Object call(String[] words) throws ReflectiveOperationException {
    String[] name = words[0].split("\\.");
    for (Method method : Class.forName(name[0]).getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      if (!method.getName().equals(name[1]) || types.length != words.length - 1) {
        continue;
      }
      Object[] arguments = new Object[types.length];
      for (int i = 0; i < types.length; i++) {
        arguments[i] = parse(types[i], words[i + 1]);
      }
      return method.invoke(null, arguments);
    }
    throw new NoSuchMethodException(words[0]);
  }

  private static Object parse(Class<?> type, String word) {
    if (type == int.class) {
      return Integer.valueOf(word);
    }
    return type == long.class ? Long.valueOf(word) : word;
  }
}
