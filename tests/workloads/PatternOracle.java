import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Tells what java.util.regex makes of a rule's pattern. Each line of input is a letter and then UTF-8 in hexadecimal:
 * P for a pattern, or S for a subject of the last pattern. Each gets a line in answer.
 */
public final class PatternOracle {
  private static Pattern pattern;

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    StringBuilder answers = new StringBuilder();
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String text = decode(line.substring(1));
      answers.append(line.startsWith("P") ? compile(text) : match(text)).append('\n');
    }
    System.out.print(answers);
  }

  private static String decode(String hex) {
    byte[] bytes = new byte[hex.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(hex.substring(2 * i, 2 * i + 2), 16);
    }
    return new String(bytes, UTF_8);
  }

  private static String compile(String text) {
    try {
      pattern = Pattern.compile("^.*(?:" + text + ").*$");
      return "groups " + pattern.matcher("").groupCount();
    } catch (PatternSyntaxException e) {
      pattern = null;
      return "rejected";
    }
  }

  /** Gives each group as offsets in bytes, and as 0-0 if it took no part. */
  private static String match(String subject) {
    if (pattern == null) {
      return "rejected";
    }
    Matcher matcher = pattern.matcher(subject);
    if (!matcher.matches()) {
      return "no";
    }
    StringBuilder answer = new StringBuilder("yes");
    for (int i = 0; i <= matcher.groupCount(); i++) {
      answer.append(' ').append(offset(subject, matcher.start(i))).append('-').append(offset(subject, matcher.end(i)));
    }
    return answer.toString();
  }

  private static int offset(String subject, int index) {
    return index < 0 ? 0 : subject.substring(0, index).getBytes(UTF_8).length;
  }
}
