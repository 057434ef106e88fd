package jvmexporter.mbeans;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.TabularData;

/** Takes an attribute's value apart, down to numbers and texts. */
final class Values {
  private static final int MOST_CAUSES = 8;

  private final Out out;
  /** The names of the composites and tables around the value in hand. */
  private final List<String> keys = new ArrayList<>();
  /** For each index of the rows around it: the column, the item within that or null, and the value. */
  private final List<String> indexes = new ArrayList<>();
  private int attribute;
  /** Set by an OutOfMemoryError. */
  boolean ranOut;

  Values(Out out) {
    this.out = out;
  }

  /** If the value throws, as a Number or a table of the application's may, that is written in its place. */
  void write(int index, String name, Object value, boolean isLabel) {
    attribute = index;
    int start = out.size;
    try {
      if (isLabel && value != null) {
        out.record('=', attribute);
        out.putText(value.toString());
      }
      walk(name, null, value);
    } catch (Throwable error) {
      keys.clear();
      indexes.clear();
      out.size = start;
      writeError(index, error);
    }
  }

  /** A bean that says that it has no such value, or that has just gone, has not failed. */
  void writeError(int index, Throwable error) {
    Throwable root = error;
    for (int depth = 0; depth < MOST_CAUSES && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    ranOut |= root instanceof OutOfMemoryError;
    if (!(root instanceof UnsupportedOperationException || root instanceof AttributeNotFoundException
            || root instanceof InstanceNotFoundException)) {
      out.record('!', index);
      out.putText(root.getClass().getName());
    }
  }

  /** `around` is the type of the composite or row that holds the value; null for the attribute's own. */
  private void walk(String name, CompositeType around, Object value) {
    if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
      begin('l', name, around);
      out.putLong(((Number) value).longValue());
    } else if (value instanceof Number) {
      char tag = value instanceof Double ? 'd' : value instanceof Float ? 'f' : 'n';
      begin(tag, name, around);
      out.putDouble(((Number) value).doubleValue());
      if (tag == 'n') {
        out.putText(value.toString());
      }
    } else if (value instanceof Boolean) {
      begin('b', name, around);
      out.putLong((Boolean) value ? 1 : 0);
    } else if (value instanceof String) {
      begin('t', name, around);
      out.putText((String) value);
    } else if (value != null) {
      walkOther(name, around, value);
    }
  }

  private void walkOther(String name, CompositeType around, Object value) {
    if (value instanceof Date) {
      walk(name, around, ((Date) value).getTime() / 1000.0);
    } else if (value instanceof CompositeData) {
      CompositeData composite = (CompositeData) value;
      keys.add(name);
      for (String item : composite.getCompositeType().keySet()) {
        walk(item, composite.getCompositeType(), composite.get(item));
      }
      keys.remove(keys.size() - 1);
    } else if (value instanceof TabularData) {
      for (Object row : ((TabularData) value).values()) {
        if (row instanceof CompositeData) {
          walkRow(name, (TabularData) value, (CompositeData) row);
        }
      }
    } else if (value instanceof Optional) {
      walk(name, around, ((Optional<?>) value).orElse(null));
    } else if (value.getClass().isEnum()) {
      walk(name, around, value.toString());
    } else if (around == null && !value.getClass().isArray()) {
      out.record('?', attribute);
    }
  }

  private void walkRow(String name, TabularData table, CompositeData row) {
    int outer = indexes.size();
    List<String> indexColumns = table.getTabularType().getIndexNames();
    for (String column : indexColumns) {
      Object index = row.get(column);
      if (index instanceof CompositeData) {
        for (String item : ((CompositeData) index).getCompositeType().keySet()) {
          addIndex(column, item, ((CompositeData) index).get(item));
        }
      } else {
        addIndex(column, null, index);
      }
    }
    CompositeType type = table.getTabularType().getRowType();
    for (String column : type.keySet()) {
      if (indexColumns.contains(column)) {
        continue;
      }
      if (column.equalsIgnoreCase("value")) {
        walk(name, type, row.get(column));
      } else {
        keys.add(name);
        walk(column, type, row.get(column));
        keys.remove(keys.size() - 1);
      }
    }
    while (indexes.size() > outer) {
      indexes.remove(indexes.size() - 1);
    }
  }

  private void addIndex(String column, String item, Object value) {
    if (value != null) {
      indexes.add(column);
      indexes.add(item);
      indexes.add(value.toString());
    }
  }

  private void begin(char tag, String name, CompositeType around) {
    if (around != null) {
      out.record('(', attribute);
      out.putText(name);
      out.putText(around.getDescription());
      putAll(keys);
      putAll(indexes);
    }
    out.record(tag, attribute);
  }

  private void putAll(List<String> texts) {
    out.record('[', texts.size());
    for (int i = 0; i < texts.size(); i++) {
      out.putText(texts.get(i));
    }
  }
}
