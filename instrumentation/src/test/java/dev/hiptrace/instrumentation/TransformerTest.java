package dev.hiptrace.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Traced;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

class TransformerTest {
  private static final ClassLoader APPLICATION =
      new URLClassLoader(new URL[0], TransformerTest.class.getClassLoader());

  static class Binding {
    static native int hipMalloc();
  }

  static class Model {
    void forward() {
      Binding.hipMalloc();
      layer();
    }

    void layer() {
      Binding.hipMalloc();
    }

    int size() {
      return 1;
    }
  }

  static class Trainer {
    void train(Model model) {
      model.forward();
    }
  }

  static class Deep extends Model {}

  static class Deeper extends Deep {}

  static class DeepTrainer {
    void train(Deeper model) {
      model.forward();
    }

    int measure(Deeper model) {
      return model.size();
    }
  }

  static class Plain {
    void work() {
      Thread.onSpinWait();
    }
  }

  static class Annotated {
    @Traced("request")
    void serve() {
      Thread.onSpinWait();
    }
  }

  private final FakeHost host = new FakeHost();
  private Transformer transformer = with(List.of(), List.of());

  private Transformer with(List<String> included, List<String> excluded) {
    return new Transformer(host, new MethodPatterns(included), new MethodPatterns(excluded));
  }

  private static byte[] bytesOf(String name) throws IOException {
    try (InputStream in = APPLICATION.getResourceAsStream(name + ".class")) {
      return in.readAllBytes();
    }
  }

  private Set<String> hookedMethods(Class<?> type) throws IOException {
    return hookedMethods(type.getName().replace('.', '/'));
  }

  /** Loads a class through the transformer, and names the methods that then call a hook. */
  private Set<String> hookedMethods(String name) throws IOException {
    byte[] changed = transformer.transform(APPLICATION, name, null, null, bytesOf(name));
    Set<String> hooked = new TreeSet<>();
    new ClassReader(changed == null ? bytesOf(name) : changed)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String method, String descriptor, String generic, String[] thrown) {
                return new MethodVisitor(Opcodes.ASM9) {
                  @Override
                  public void visitMethodInsn(
                      int opcode, String owner, String callee, String type, boolean onInterface) {
                    if (owner.equals("java/lang/HiptraceHooks")) {
                      hooked.add(method);
                    }
                  }
                };
              }
            },
            0);
    return hooked;
  }

  @Test
  void aClassFarFromAGpuIsLeftAloneAndLoadsNoProbe() throws IOException {
    assertThat(hookedMethods(Plain.class)).isEmpty();
    assertThat(host.probeLoaded).isFalse();
  }

  @Test
  void methodsThatLeadToAGpuGetScopesAndThoseWithTwoSuchLinesRanges() throws IOException {
    assertThat(hookedMethods(Model.class)).containsExactly("forward", "layer");
    assertThat(hookedMethods(Trainer.class)).containsExactly("train");
    assertThat(host.ranges).containsExactly("forward");
  }

  @Test
  void aMethodThatAWalkHasShownGetsAScopeOnce() throws IOException {
    assertThat(transformer.learn(Plain.class.getName(), "work")).isTrue();
    assertThat(hookedMethods(Plain.class)).containsExactly("work");
    assertThat(transformer.learn(Plain.class.getName(), "work")).isFalse();
    assertThat(transformer.learn("java.lang.Thread", "run")).isFalse();
  }

  @Test
  void includedAndAnnotatedMethodsGetRanges() throws IOException {
    transformer = with(List.of("*.Plain"), List.of());

    assertThat(hookedMethods(Plain.class)).contains("work");
    assertThat(hookedMethods(Annotated.class)).containsExactly("serve");
    assertThat(host.ranges).contains("work", "serve as request");
  }

  @Test
  void anExcludedMethodGetsNoScope() throws IOException {
    transformer = with(List.of(), List.of("*.Model.layer"));

    assertThat(hookedMethods(Model.class)).containsExactly("forward");
  }

  @Test
  void anExcludedClassIsNeverAskedToBeRetransformed() {
    transformer = with(List.of("dev.hiptrace"), List.of("*.Model"));

    assertThat(transformer.learn(Model.class.getName(), "forward")).isFalse();
    assertThat(transformer.learn(Plain.class.getName(), "work")).isTrue();
  }

  @Test
  void whereScopesAreNotAllowedNoClassIsChangedOrLearned() throws IOException {
    host.allowsScopes = false;

    assertThat(hookedMethods(Model.class)).isEmpty();
    assertThat(hookedMethods(Annotated.class)).isEmpty();
    assertThat(transformer.learn(Plain.class.getName(), "work")).isFalse();
  }

  @Test
  void onlyARedefinitionCountsAsAChange() throws IOException {
    hookedMethods(Plain.class);
    assertThat(host.classChanges).isZero();

    transformer.transform(
        null, "java/lang/String", String.class, null, bytesOf("java/lang/String"));
    assertThat(host.classChanges).isOne();
  }

  @Test
  void eachPatchReachesItsTarget() throws IOException {
    assertThat(hookedMethods("jdk/internal/foreign/abi/AbstractLinker"))
        .containsExactly("downcallHandle");
    assertThat(hookedMethods("dev/hiptrace/Recorder"))
        .contains("push", "flush")
        .doesNotContain("<init>");
  }

  @Test
  void bytesThatAreNoClassGetANoticeAndNoException() {
    assertThat(transformer.transform(APPLICATION, "a/B", null, null, new byte[3])).isNull();
    assertThat(transformer.transform(null, "dev/hiptrace/Recorder", null, null, new byte[3]))
        .isNull();

    assertThat(host.notices).hasSize(2);
    assertThat(host.notices.get(0)).startsWith("a.B is not instrumented");
    assertThat(host.notices.get(1))
        .startsWith("aloud: ")
        .endsWith("The Hiptrace API does nothing.");
  }

  @Test
  void inheritedMethodsLeadToAGpuAndAreCountedOnce() throws IOException {
    hookedMethods(Model.class);
    for (int i = 0; i < Reach.MAX_METHODS / 2; i++) {
      transformer.learn(Model.class.getName(), "m" + i);
    }
    hookedMethods(Deep.class);
    hookedMethods(Deeper.class);

    assertThat(hookedMethods(DeepTrainer.class)).containsExactly("train");
    assertThat(host.notices).isEmpty();
  }

  @Test
  void theMethodsThatMayLeadToAGpuHaveACap() {
    for (int i = 0; i < Reach.MAX_METHODS; i++) {
      transformer.learn("a.B", "m" + i);
    }
    assertThat(host.notices).isEmpty();

    assertThat(transformer.learn("a.B", "oneMore")).isFalse();
    assertThat(host.notices).singleElement().asString().contains("the limit");
  }
}
