/* Suspends a Java thread, as a debugger would. */
#include <jvmti.h>

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_safety_DrainThread_setSuspended(JNIEnv* jni, jclass owner, jthread thread,
                                                                            jboolean suspended) {
  static jvmtiEnv* jvmti;
  (void)owner;
  JavaVM* vm;
  if (!jvmti && ((*jni)->GetJavaVM(jni, &vm) || (*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_21) ||
                 (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_suspend = 1}))) {
    return -1;
  }
  return suspended ? (*jvmti)->SuspendThread(jvmti, thread) : (*jvmti)->ResumeThread(jvmti, thread);
}
