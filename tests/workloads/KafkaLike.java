import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * MBeans shaped like those of a Kafka broker. Ten partitions make a topic. There are about 4,500 attributes plus 17 for
 * each partition: 320 partitions give about 10,000, and 2,700 about 50,000.
 *
 * <p>{@code -Dreservoir=1028} makes each percentile getter copy and sort that many samples, as a broker's does.
 */
public final class KafkaLike {
  private static final int PARTITIONS_PER_TOPIC = 10;
  private static final int RESERVOIR = Integer.getInteger("reservoir", 0);
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private static final String[] REQUESTS = {"Produce", "FetchConsumer", "FetchFollower", "Fetch", "Metadata",
      "ListOffsets", "OffsetCommit", "OffsetFetch", "FindCoordinator", "JoinGroup", "Heartbeat", "LeaveGroup",
      "SyncGroup", "DescribeGroups", "ListGroups", "ApiVersions", "CreateTopics", "DeleteTopics", "DeleteRecords",
      "InitProducerId", "AddPartitionsToTxn", "AddOffsetsToTxn", "EndTxn", "DescribeAcls", "CreateAcls",
      "DescribeConfigs", "AlterConfigs", "DescribeLogDirs", "SaslHandshake", "SaslAuthenticate", "CreatePartitions",
      "DeleteGroups", "ElectLeaders", "LeaderAndIsr", "StopReplica", "UpdateMetadata"};
  private static final String[] REQUEST_HISTOGRAMS = {"RequestQueueTimeMs", "LocalTimeMs", "RemoteTimeMs",
      "ThrottleTimeMs", "ResponseQueueTimeMs", "ResponseSendTimeMs", "TotalTimeMs", "RequestBytes"};
  private static final String[] TOPIC_METERS = {"MessagesInPerSec", "BytesInPerSec", "BytesOutPerSec",
      "BytesRejectedPerSec", "TotalProduceRequestsPerSec", "TotalFetchRequestsPerSec", "FailedProduceRequestsPerSec",
      "FailedFetchRequestsPerSec"};
  private static final String[] LOG_GAUGES = {"Size", "LogStartOffset", "LogEndOffset", "NumLogSegments"};
  private static final String[] PARTITION_GAUGES = {
      "UnderReplicated", "UnderMinIsr", "AtMinIsr", "InSyncReplicasCount", "ReplicasCount", "LastStableOffsetLag"};
  private static final String[] SELECTOR_METRICS = {"connection-count", "connection-creation-rate",
      "connection-creation-total", "connection-close-rate", "connection-close-total", "incoming-byte-rate",
      "incoming-byte-total", "outgoing-byte-rate", "outgoing-byte-total", "request-rate", "request-total",
      "request-size-avg", "request-size-max", "response-rate", "response-total", "io-ratio", "io-wait-ratio",
      "io-time-ns-avg", "select-rate", "select-total", "reauthentication-latency-avg"};

  /** Every value is a function of this clock and of its bean's seed. */
  private static volatile long tick = 1;
  private static int seeds;

  /** Rises with the clock, from a start and at a speed that differ between beans. */
  private static long count(int seed) {
    return seed * 7919L % 1000003 + tick * (1 + seed % 97);
  }

  /** Wanders between 0 and 1,000, with all its digits in use. */
  private static double level(int seed, int salt) {
    return (seed * 31L + salt * 17 + tick * 13) % 9973 / 9.973;
  }

  public interface GaugeMBean {
    Object getValue();
  }

  public static final class Gauge implements GaugeMBean {
    enum Kind { SMALL, OFFSET, RATIO, TEXT }

    private final int seed = ++seeds;
    private final Kind kind;

    Gauge(Kind kind) {
      this.kind = kind;
    }

    @Override
    public Object getValue() {
      switch (kind) {
        case SMALL:
          return (int) ((seed + tick / 10) % 4);
        case OFFSET:
          return count(seed);
        case RATIO:
          return level(seed, 0) / 1000;
        default:
          return "q1Sh-9_ISia_zwGINzRvyQ";
      }
    }
  }

  public interface MeterMBean {
    long getCount();
    String getEventType();
    TimeUnit getRateUnit();
    double getMeanRate();
    double getOneMinuteRate();
    double getFiveMinuteRate();
    double getFifteenMinuteRate();
  }

  public static final class Meter implements MeterMBean {
    private final int seed = ++seeds;
    private final String eventType;

    Meter(String eventType) {
      this.eventType = eventType;
    }

    @Override
    public long getCount() {
      return count(seed);
    }
    @Override
    public String getEventType() {
      return eventType;
    }
    @Override
    public TimeUnit getRateUnit() {
      return TimeUnit.SECONDS;
    }
    @Override
    public double getMeanRate() {
      return level(seed, 1);
    }
    @Override
    public double getOneMinuteRate() {
      return level(seed, 2);
    }
    @Override
    public double getFiveMinuteRate() {
      return level(seed, 3);
    }
    @Override
    public double getFifteenMinuteRate() {
      return level(seed, 4);
    }
  }

  public interface HistogramMBean {
    long getCount();
    double getMin();
    double getMax();
    double getMean();
    double getStdDev();
    double get50thPercentile();
    double get75thPercentile();
    double get95thPercentile();
    double get98thPercentile();
    double get99thPercentile();
    double get999thPercentile();
  }

  public static class Histogram implements HistogramMBean {
    final int seed = ++seeds;
    private final double[] samples = new double[RESERVOIR];

    Histogram() {
      java.util.Random random = new java.util.Random(seed);
      for (int i = 0; i < samples.length; i++) {
        samples[i] = random.nextInt(1000);
      }
    }

    private double quantile(double q) {
      if (samples.length == 0) {
        return Math.floor(level(seed, 5) * q);
      }
      double[] sorted = samples.clone();
      Arrays.sort(sorted);
      return sorted[(int) (q * sorted.length)] + tick % 10;
    }

    @Override
    public long getCount() {
      return count(seed);
    }
    @Override
    public double getMin() {
      return 0;
    }
    @Override
    public double getMax() {
      return 1000 + tick;
    }
    @Override
    public double getMean() {
      return level(seed, 6);
    }
    @Override
    public double getStdDev() {
      return level(seed, 7);
    }
    @Override
    public double get50thPercentile() {
      return quantile(0.5);
    }
    @Override
    public double get75thPercentile() {
      return quantile(0.75);
    }
    @Override
    public double get95thPercentile() {
      return quantile(0.95);
    }
    @Override
    public double get98thPercentile() {
      return quantile(0.98);
    }
    @Override
    public double get99thPercentile() {
      return quantile(0.99);
    }
    @Override
    public double get999thPercentile() {
      return quantile(0.999);
    }
  }

  public interface TimerMBean extends MeterMBean, HistogramMBean {
    TimeUnit getLatencyUnit();
  }

  public static final class Timer extends Histogram implements TimerMBean {
    @Override
    public TimeUnit getLatencyUnit() {
      return TimeUnit.MILLISECONDS;
    }
    @Override
    public String getEventType() {
      return "calls";
    }
    @Override
    public TimeUnit getRateUnit() {
      return TimeUnit.SECONDS;
    }
    @Override
    public double getMeanRate() {
      return level(seed, 1);
    }
    @Override
    public double getOneMinuteRate() {
      return level(seed, 2);
    }
    @Override
    public double getFiveMinuteRate() {
      return level(seed, 3);
    }
    @Override
    public double getFifteenMinuteRate() {
      return level(seed, 4);
    }
  }

  /**
   * Like the beans of Kafka's own metrics library: hyphenated names, all declared double, a new MBeanInfo on each
   * call.
   */
  public static final class Sensors implements DynamicMBean {
    private final Map<String, Object> fixedOrSeed = new LinkedHashMap<>();

    Sensors(String... names) {
      for (String name : names) {
        fixedOrSeed.put(name, ++seeds);
      }
    }

    Sensors with(String name, String text) {
      fixedOrSeed.put(name, text);
      return this;
    }

    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
      Object entry = fixedOrSeed.get(name);
      if (entry == null) {
        throw new AttributeNotFoundException(name);
      }
      if (entry instanceof String) {
        return entry;
      }
      if (name.startsWith("reauthentication")) {
        return Double.NaN;
      }
      return name.endsWith("-total") ? (double) count((Integer) entry) : level((Integer) entry, 0);
    }

    @Override
    public AttributeList getAttributes(String[] names) {
      AttributeList list = new AttributeList();
      for (String name : names) {
        try {
          list.add(new Attribute(name, getAttribute(name)));
        } catch (AttributeNotFoundException e) {
          // Left out, as the interface asks.
        }
      }
      return list;
    }

    @Override
    public MBeanInfo getMBeanInfo() {
      MBeanAttributeInfo[] infos = new MBeanAttributeInfo[fixedOrSeed.size()];
      int i = 0;
      for (String name : fixedOrSeed.keySet()) {
        infos[i++] = new MBeanAttributeInfo(name, "double", "The " + name.replace('-', ' '), true, false, false);
      }
      return new MBeanInfo(getClass().getName(), "", infos, null, null, null);
    }

    @Override
    public void setAttribute(Attribute attribute) {
      throw new UnsupportedOperationException();
    }
    @Override
    public AttributeList setAttributes(AttributeList list) {
      throw new UnsupportedOperationException();
    }
    @Override
    public Object invoke(String name, Object[] args, String[] types) {
      throw new UnsupportedOperationException();
    }
  }

  public static final class Usage {
    private final int seed;

    Usage(int seed) {
      this.seed = seed;
    }

    public long getUsedBytes() {
      return count(seed);
    }
    public long getTotalBytes() {
      return 1L << 40;
    }
    public boolean isOnline() {
      return true;
    }
  }

  public enum State { STARTING, RUNNING }

  /**
   * What no broker has, but other servers do: composite, tabular, boolean, enum, date, array, null and throwing
   * values.
   */
  public interface StorageMXBean {
    Usage getUsage();
    Map<String, Usage> getDirectories();
    Map<String, Long> getErrorsByKind();
    boolean isCleanerRunning();
    State getState();
    Date getStartTime();
    long[] getRecentFlushMillis();
    String getLastError();
    long getUnsupported();
  }

  public static final class Storage implements StorageMXBean {
    @Override
    public Usage getUsage() {
      return new Usage(1);
    }

    @Override
    public Map<String, Usage> getDirectories() {
      Map<String, Usage> directories = new TreeMap<>();
      for (int i = 0; i < 3; i++) {
        directories.put("/data/" + i, new Usage(2 + i));
      }
      return directories;
    }

    @Override
    public Map<String, Long> getErrorsByKind() {
      Map<String, Long> errors = new TreeMap<>();
      errors.put("io", tick / 100);
      errors.put("corrupt", 0L);
      return errors;
    }

    @Override
    public boolean isCleanerRunning() {
      return tick / 10 % 2 == 0;
    }
    @Override
    public State getState() {
      return State.RUNNING;
    }
    @Override
    public Date getStartTime() {
      return new Date(1700000000500L);
    }
    @Override
    public long[] getRecentFlushMillis() {
      return new long[] {1, 2, 3};
    }
    @Override
    public String getLastError() {
      return null;
    }
    @Override
    public long getUnsupported() {
      throw new UnsupportedOperationException();
    }
  }

  private static void add(String name, Object bean) throws JMException {
    SERVER.registerMBean(bean, new ObjectName(name));
  }

  private static void addGauges(String prefix, Gauge.Kind kind, String... names) throws JMException {
    for (String name : names) {
      add(prefix + ",name=" + name, new Gauge(kind));
    }
  }

  private static void addBroker() throws JMException {
    addGauges("kafka.server:type=ReplicaManager", Gauge.Kind.SMALL, "PartitionCount", "LeaderCount",
        "UnderReplicatedPartitions", "UnderMinIsrPartitionCount", "OfflineReplicaCount");
    addGauges("kafka.controller:type=KafkaController", Gauge.Kind.SMALL, "ActiveControllerCount",
        "OfflinePartitionsCount", "GlobalTopicCount", "PreferredReplicaImbalanceCount");
    addGauges("kafka.coordinator.group:type=GroupMetadataManager", Gauge.Kind.SMALL, "NumGroups", "NumOffsets");
    addGauges("kafka.server:type=KafkaServer", Gauge.Kind.SMALL, "BrokerState");
    addGauges("kafka.server:type=KafkaServer", Gauge.Kind.TEXT, "ClusterId");
    addGauges("kafka.network:type=SocketServer", Gauge.Kind.RATIO, "NetworkProcessorAvgIdlePercent");
    add("kafka.server:type=KafkaRequestHandlerPool,name=RequestHandlerAvgIdlePercent", new Meter("percent"));
    add("kafka.server:type=ReplicaManager,name=IsrShrinksPerSec", new Meter("shrinks"));
    add("kafka.server:type=ReplicaManager,name=IsrExpandsPerSec", new Meter("expands"));
    add("kafka.server:type=FetcherStats,name=BytesPerSec,clientId=ReplicaFetcherThread-0-2,brokerHost=b2,brokerPort="
            + "9092",
        new Meter("bytes"));
    add("kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs", new Timer());
    add("kafka.controller:type=ControllerStats,name=LeaderElectionRateAndTimeMs", new Timer());
    add("kafka.log:type=LogManager,name=LogDirectoryOffline,logDirectory=\"/data/0\"", new Gauge(Gauge.Kind.SMALL));
    add("kafka.log:type=Storage", new Storage());
    add("kafka.server:type=app-info,id=1",
        new Sensors("start-time-ms").with("version", "3.7.0").with("commit-id", "2ae524ed"));
    for (String meter : TOPIC_METERS) {
      add("kafka.server:type=BrokerTopicMetrics,name=" + meter, new Meter("events"));
    }
    for (String request : REQUESTS) {
      String prefix = "kafka.network:type=RequestMetrics,name=";
      for (String histogram : REQUEST_HISTOGRAMS) {
        add(prefix + histogram + ",request=" + request, new Histogram());
      }
      add(prefix + "RequestsPerSec,request=" + request + ",version=7", new Meter("requests"));
      add(prefix + "RequestsPerSec,request=" + request + ",version=9", new Meter("requests"));
      add(prefix + "ErrorsPerSec,request=" + request + ",error=NONE", new Meter("requests"));
    }
    for (int i = 0; i < 16; i++) {
      add("kafka.network:type=Processor,name=IdlePercent,networkProcessor=" + i, new Gauge(Gauge.Kind.RATIO));
      add("kafka.server:type=socket-server-metrics,listener=" + (i < 8 ? "INTERNAL" : "EXTERNAL")
              + ",networkProcessor=" + i,
          new Sensors(SELECTOR_METRICS));
      add("kafka.server:type=Produce,user=user" + i + ",client-id=producer-" + i,
          new Sensors("byte-rate", "throttle-time"));
      add("kafka.server:type=Fetch,client-id=consumer-" + i, new Sensors("byte-rate", "throttle-time"));
    }
  }

  private static String topicName(int topic) {
    return "orders.region-" + topic;
  }

  private static void addTopic(int topic, int partitions) throws JMException {
    String ofTopic = ",topic=" + topicName(topic);
    for (String meter : TOPIC_METERS) {
      add("kafka.server:type=BrokerTopicMetrics,name=" + meter + ofTopic, new Meter("events"));
    }
    for (int partition = 0; partition < partitions; partition++) {
      String keys = ofTopic + ",partition=" + partition;
      for (String gauge : LOG_GAUGES) {
        add("kafka.log:type=Log,name=" + gauge + keys, new Gauge(Gauge.Kind.OFFSET));
      }
      for (String gauge : PARTITION_GAUGES) {
        add("kafka.cluster:type=Partition,name=" + gauge + keys, new Gauge(Gauge.Kind.SMALL));
      }
      add("kafka.server:type=FetcherLagMetrics,name=ConsumerLag,clientId=ReplicaFetcherThread-0-2" + keys,
          new Gauge(Gauge.Kind.SMALL));
    }
  }

  private static void removeTopic(int topic) throws JMException {
    for (ObjectName name : SERVER.queryNames(new ObjectName("kafka.*:topic=" + topicName(topic) + ",*"), null)) {
      SERVER.unregisterMBean(name);
    }
  }

  private static int oldestTopic;
  private static int topics;

  public static void start(int partitions) throws JMException {
    addBroker();
    for (int left = partitions; left > 0; left -= PARTITIONS_PER_TOPIC) {
      addTopic(topics++, Math.min(left, PARTITIONS_PER_TOPIC));
    }
  }

  /** Moves every value on. */
  public static void advance(int ticks) {
    tick += ticks;
  }

  public static void replaceTopic() throws JMException {
    removeTopic(oldestTopic++);
    addTopic(topics++, PARTITIONS_PER_TOPIC);
  }
}
