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
}
