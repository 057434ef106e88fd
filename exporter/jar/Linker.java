package jvmexporter;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;

/**
 * System.load, without the four lines of warning that JDK 24 and later print for it. The flag against those would
 * cover the application too, and a -javaagent line has no place for one.
 */
final class Linker {
  /** The class file version of JDK 24. */
  private static final int FIRST_TO_WARN = 68;

  /** What System.load calls after its check. Null where that is not needed, or not found. */
  private final Method unchecked;

  Linker(Instrumentation instrumentation, URL jar) {
    String version = System.getProperty("java.class.version");
    boolean warns = Integer.parseInt(version.substring(0, version.indexOf('.'))) >= FIRST_TO_WARN;
    unchecked = warns ? findUnchecked(instrumentation, jar) : null;
  }

  void load(File library) {
    if (unchecked == null) {
      System.load(library.getPath());
      return;
    }
    try {
      unchecked.invoke(Runtime.getRuntime(), Linker.class, library.getPath());
    } catch (InvocationTargetException error) {
      throw new UnsatisfiedLinkError(error.getCause().getMessage());
    } catch (IllegalAccessException error) {
      throw new UnsatisfiedLinkError(error.toString());
    }
  }

  /** This class shares its module with the application, so java.lang is opened to a loader that is thrown away. */
  private static Method findUnchecked(Instrumentation instrumentation, URL jar) {
    try (URLClassLoader apart = new URLClassLoader(new URL[] {jar}, null)) {
      Class<?> opener = apart.loadClass("jvmexporter.Linker$Opener");
      instrumentation.redefineModule(Runtime.class.getModule(), Collections.emptySet(), Collections.emptyMap(),
          Collections.singletonMap("java.lang", Collections.singleton(opener.getModule())), Collections.emptySet(),
          Collections.emptyMap());
      return (Method) opener.getMethod("open").invoke(null);
    } catch (IOException | ReflectiveOperationException | RuntimeException error) {
      return null;
    }
  }

  /** Runs in the loader that is thrown away. */
  public static final class Opener {
    private Opener() {}

    public static Method open() throws NoSuchMethodException {
      Method method = Runtime.class.getDeclaredMethod("load0", Class.class, String.class);
      method.setAccessible(true);
      return method;
    }
  }
}
