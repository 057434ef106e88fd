import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Takes up Metaspace. */
public final class Loaders {
  private static final List<Object> kept = new ArrayList<>();

  /** Defines `count` classes, each in a loader of its own. */
  public static void keep(int count) {
    for (int i = 0; i < count; i++) {
      kept.add(
          Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {List.class}, (proxy, method, args) -> null));
    }
  }

  /** Defines `count` small classes, each in a loader of its own, and keeps only the last hundred. */
  public static void churn(int count) throws IOException {
    byte[] code = smallClass();
    ClassLoader[] latest = new ClassLoader[100];
    for (int i = 0; i < count; i++) {
      latest[i % latest.length] = new Small(code);
    }
  }

  static byte[] smallClass() throws IOException {
    return bytesOf("Loaders$Empty");
  }

  static byte[] bytesOf(String name) throws IOException {
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    try (InputStream in = Loaders.class.getResourceAsStream(name + ".class")) {
      for (int next; (next = in.read()) >= 0;) {
        code.write(next);
      }
    }
    return code.toByteArray();
  }

  static final class Empty {}

  static final class Small extends ClassLoader {
    Small(byte[] code) {
      defineClass(null, code, 0, code.length);
    }
  }
}
