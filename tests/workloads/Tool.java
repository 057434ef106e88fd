/** The same commands under another application's name. */
public final class Tool {
  public static void main(String[] commands) throws Exception {
    Workload.main(commands);
  }
}
