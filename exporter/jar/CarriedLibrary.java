package jvmexporter;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Gets the library out of the jar and into the process, through a file that is deleted at once. */
final class CarriedLibrary {
  private static final String NAME = "libjvm_exporter.so";

  private final ZipFile jar;
  private final ZipEntry entry;
  private final Linker linker;

  private CarriedLibrary(ZipFile jar, Linker linker) {
    this.jar = jar;
    this.linker = linker;
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    entry = jar.getEntry(system + "-" + processor + "/" + NAME);
    if (entry == null) {
      throw new UnsatisfiedLinkError("it has none for " + system + " on " + processor);
    }
  }

  static void load(Instrumentation instrumentation) throws IOException, URISyntaxException {
    URI location = locateJar();
    try (ZipFile jar = new ZipFile(new File(location))) {
      new CarriedLibrary(jar, new Linker(instrumentation, location.toURL())).loadSomehow();
    }
  }

  private static URI locateJar() throws URISyntaxException {
    CodeSource source = CarriedLibrary.class.getProtectionDomain().getCodeSource();
    if (source != null) {
      return source.getLocation().toURI();
    }
    // On the boot class path there is only this slower way.
    String entry = CarriedLibrary.class.getResource("Premain.class").getPath();
    return new URI(entry.substring(0, entry.lastIndexOf("!/")));
  }

  /** Any folder may be read-only, full or on a noexec mount. */
  private void loadSomehow() {
    String ownFolder = new File(jar.getName()).getParent();
    Set<String> folders = new LinkedHashSet<>(Arrays.asList(System.getProperty("java.io.tmpdir"), "/tmp", "/var/tmp",
        "/dev/shm", System.getProperty("user.home"), ownFolder, System.getProperty("user.dir")));
    String reason = null;
    for (String folder : folders) {
      try {
        loadThroughFolder(new File(folder, "jvm_exporter-" + System.nanoTime()).getAbsoluteFile());
        return;
      } catch (IOException | UnsatisfiedLinkError error) {
        // The linker's reason says more than a folder's.
        if (reason == null || error instanceof UnsatisfiedLinkError) {
          reason = error.getMessage();
        }
      }
    }
    File unpacked = new File(ownFolder, NAME);
    if (!unpacked.exists()) {
      throw new UnsatisfiedLinkError(
          reason + "; it needs either to write and run a file in one of " + folders + ", or " + unpacked);
    }
    linker.load(unpacked);
  }

  private void loadThroughFolder(File folder) throws IOException {
    if (!folder.mkdir()) {
      throw new IOException("cannot write in " + folder.getParent());
    }
    File file = new File(folder, NAME);
    try {
      // Whatever the umask, nobody else may get at code that is about to run.
      if (!folder.setExecutable(false, false) || !folder.setExecutable(true, true) || !file.createNewFile()) {
        throw new IOException("cannot make a private file in " + folder.getParent());
      }
      copyTo(file);
      linker.load(file);
    } finally {
      file.delete();
      folder.delete();
    }
  }

  private void copyTo(File file) throws IOException {
    try (InputStream in = jar.getInputStream(entry); OutputStream out = new FileOutputStream(file)) {
      byte[] buffer = new byte[64 * 1024];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
      }
    }
  }
}
