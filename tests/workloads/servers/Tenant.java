import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** A web application with an MBean, whose getter leaves something of the application's on the thread that calls it. */
@SuppressWarnings("serial")
public final class Tenant extends HttpServlet {
  public interface OrdersMBean {
    long getCount();
  }

  public static final class Orders implements OrdersMBean {
    private static final ThreadLocal<Orders> LAST = new ThreadLocal<>();

    @Override
    public long getCount() {
      LAST.set(this);
      return 7;
    }
  }

  private ObjectName name() throws JMException {
    return new ObjectName("shop:type=Orders,context=" + getServletContext().getContextPath());
  }

  @Override
  public void init() throws ServletException {
    try {
      ManagementFactory.getPlatformMBeanServer().registerMBean(new Orders(), name());
    } catch (JMException e) {
      throw new ServletException(e);
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
    request.getSession();
    response.getOutputStream().print("ordered");
  }

  @Override
  public void destroy() {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(name());
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
