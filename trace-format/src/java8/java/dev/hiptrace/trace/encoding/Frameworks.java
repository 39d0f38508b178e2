package dev.hiptrace.trace.encoding;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The one list of code that is not the user's. */
public final class Frameworks {
  /** Whose code a class is. */
  public enum Owner {
    JDK,
    /** A language's runtime, a foreign function library or a test tool: it only passes calls on. */
    PLUMBING,
    /** It decides what the GPU does, so it is the caller on a thread that runs no user's code. */
    FRAMEWORK,
    USER
  }

  /** A name with a dot at its end includes the packages below it. */
  private static final Map<String, Owner> PACKAGES = new HashMap<>();

  static {
    list(Owner.JDK, "java. javax. jdk. sun. com.sun.tools.");
    list(Owner.PLUMBING, "clojure. groovy. org.codehaus.groovy. org.apache.groovy. org.jruby.");
    list(Owner.PLUMBING, "kotlin. kotlinx. scala. py4j.");
    list(Owner.PLUMBING, "com.sun. com.kenai. jnr. com.google.common. io.netty. io.opentelemetry.");
    list(Owner.PLUMBING, "org.apache.maven.surefire. org.gradle. org.junit. org.testng.");
    list(Owner.PLUMBING, "org.scalatest. org.openjdk.jmh. org.springframework. picocli.");
    // JCuda's few packages are listed one by one, since its users put their own among them.
    list(Owner.FRAMEWORK, "jcuda jcuda.driver jcuda.runtime jcuda.nvrtc jcuda.nvptxcompiler");
    list(Owner.FRAMEWORK, "jcuda.jcublas jcuda.jcudnn jcuda.jcudpp jcuda.jcufft jcuda.jcurand");
    list(Owner.FRAMEWORK, "jcuda.jcusolver jcuda.jcusparse jcuda.jnpp jcuda.jnvgraph");
    list(Owner.FRAMEWORK, "jcuda.utils jcuda.vec org.bytedeco. org.lwjgl.");
    list(Owner.FRAMEWORK, "uk.ac.manchester.tornado.");
    list(Owner.FRAMEWORK, "ai.djl. ai.onnxruntime. org.pytorch. org.tensorflow.");
    list(Owner.FRAMEWORK, "org.nd4j. org.deeplearning4j. org.datavec. ml.dmlc.xgboost4j.");
    list(Owner.FRAMEWORK, "org.apache.spark. com.nvidia.spark. ai.rapids. com.nvidia.cuvs.");
  }

  /** Where programs that use a framework live among its own packages. */
  private static final Pattern PROGRAMS =
      Pattern.compile("\\.(samples?|examples?|demos?|tutorials?|benchmarks?|unittests)\\.");

  /** These offer the vendors' functions one by one. */
  private static final Pattern BINDINGS =
      Pattern.compile("(jcuda|org\\.lwjgl|org\\.bytedeco\\.(cuda|javacpp))\\.");

  private Frameworks() {}

  private static void list(Owner owner, String packages) {
    for (String name : packages.split(" ", -1)) {
      PACKAGES.put(name, owner);
    }
  }

  public static Owner ownerOf(String className) {
    Owner owner = PACKAGES.get(packageOf(className));
    for (int dot = className.lastIndexOf('.');
        owner == null && dot >= 0;
        dot = className.lastIndexOf('.', dot - 1)) {
      owner = PACKAGES.get(className.substring(0, dot + 1));
    }
    return owner == null || (owner != Owner.JDK && PROGRAMS.matcher(className).find())
        ? Owner.USER
        : owner;
  }

  /** Whether a framework's class leaves the choice of each GPU call to its caller. */
  public static boolean isBinding(String className) {
    return BINDINGS.matcher(className).lookingAt();
  }

  static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }
}
