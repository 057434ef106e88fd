package jvmexporter;

import java.lang.instrument.Instrumentation;

/**
 * What -javaagent calls. It loads the library that the jar carries, which does everything else.
 *
 * <p>The classes of this jar run before the application's first line. So they use no lambda and nothing of java.nio,
 * security providers, logging or management: those take long to start, and read properties that main may yet set.
 */
public final class Premain {
  private static boolean loaded;

  private Premain() {}

  /** Called before main. */
  public static void premain(String argument, Instrumentation instrumentation) {
    run(argument, instrumentation, false);
  }

  /** Called in a JVM that is already running. */
  public static void agentmain(String argument, Instrumentation instrumentation) {
    run(argument, instrumentation, true);
  }

  private static synchronized void run(String argument, Instrumentation instrumentation, boolean attaching) {
    try {
      if (!loaded) {
        CarriedLibrary.load(instrumentation);
        loaded = true;
      }
      start(argument == null ? "" : argument, attaching);
    } catch (Throwable error) {
      // Whatever leaves premain ends the JVM.
      String reason = error instanceof UnsatisfiedLinkError ? error.getMessage() : error.toString();
      System.err.println("jvm_exporter: the jar cannot load its library: " + String.valueOf(reason).replace('\n', ' ')
          + " (nothing is served)");
    }
  }

  /** The library binds this as it loads. It reports its own troubles. */
  private static native void start(String argument, boolean attaching);
}
