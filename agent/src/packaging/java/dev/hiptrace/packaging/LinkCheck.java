package dev.hiptrace.packaging;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Checks that the rewritten libraries link on the JDK that runs this: each class passes the
 * verifier, and each member that the rewriting names exists. A JVM would find out only when a rare
 * path first runs. The build runs it, and a test does on the other JDKs.
 */
public final class LinkCheck {
  private static final Pattern REDIRECTED =
      Pattern.compile(
          "(jdk/internal|sun)/misc/(Unsafe|Signal).*|dev/hiptrace/.*|java/net/URISyntaxException|java/util/Random|java/util/concurrent/TimeoutException");

  private static final Pattern ENTRY =
      Pattern.compile("hiptrace/(" + AgentJar.REWRITTEN + ")\\.data");

  private final ClassLoader loader;
  private final Set<String> faults = new TreeSet<>();

  private LinkCheck(ClassLoader loader) {
    this.loader = loader;
  }

  /** Takes the agent's jar, and throws if anything in it does not link. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    try (JarFile jar = new JarFile(arguments[0])) {
      Constructor<?> loaders =
          Class.forName("dev.hiptrace.premain.AgentLoader").getDeclaredConstructor(JarFile.class);
      loaders.setAccessible(true);
      LinkCheck check = new LinkCheck((ClassLoader) loaders.newInstance(jar));
      for (JarEntry entry : Collections.list(jar.entries())) {
        Matcher name = ENTRY.matcher(entry.getName());
        if (name.matches()) {
          check.check(name.group(1));
        }
      }
      if (!check.faults.isEmpty()) {
        throw new LinkageError(
            "the rewritten libraries do not link:\n" + String.join("\n", check.faults));
      }
    }
  }

  private void check(String file) throws IOException, ClassNotFoundException {
    ClassReader reader;
    try (InputStream in = loader.getResourceAsStream(file)) {
      reader = new ClassReader(in);
    }
    reader.accept(new References(file), ClassReader.SKIP_DEBUG);
    try {
      // Asking for a class's members makes the JVM verify it.
      Constructor<?>[] unused = load(reader.getClassName()).getDeclaredConstructors();
    } catch (VerifyError | ClassFormatError e) {
      faults.add(file + ": " + e);
    } catch (NoClassDefFoundError optionalLibrary) {
      // The class serves a library, such as JNA, that the agent leaves out.
    }
  }

  private Class<?> load(String internalName) throws ClassNotFoundException {
    return Class.forName(internalName.replace('/', '.'), false, loader);
  }

  private void require(String file, String owner, String member) {
    try {
      if (REDIRECTED.matcher(owner).matches() && !membersOf(load(owner)).contains(member)) {
        faults.add(file + " uses " + owner + "." + member);
      }
    } catch (ClassNotFoundException e) {
      faults.add(file + " uses " + owner);
    }
  }

  private static Set<String> membersOf(Class<?> owner) {
    Set<String> members = new HashSet<>();
    for (Method method : owner.getMethods()) {
      members.add(method.getName() + Type.getMethodDescriptor(method));
    }
    for (Constructor<?> constructor : owner.getConstructors()) {
      members.add("<init>" + Type.getConstructorDescriptor(constructor));
    }
    for (Field field : owner.getFields()) {
      members.add(field.getName() + Type.getDescriptor(field.getType()));
    }
    return members;
  }

  private final class References extends ClassVisitor {
    private final String file;

    References(String file) {
      super(Opcodes.ASM9);
      this.file = file;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String generic, String[] thrown) {
      return new MethodVisitor(Opcodes.ASM9) {
        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String type) {
          require(file, owner, field + type);
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String type, boolean onInterface) {
          require(file, owner, callee + type);
        }
      };
    }
  }
}
