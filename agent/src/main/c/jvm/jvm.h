/* What this JVM can do, and what it knows of the running thread. Until jvm_connect, every thread counts as native. */
#pragma once

#include <jni.h>
#include <jvmti.h>

extern jvmtiEnv* jvmti;
/* The JDK's feature release, such as 21. */
extern int jvm_release;
extern bool jvm_has_virtual_threads;

/* What to add to a thread's JNIEnv to get HotSpot's own structure for it. */
extern ptrdiff_t jvm_thread_from_jni;

/* Called once. Returns what the JVM lacks, or null. */
const char* jvm_connect(JNIEnv* jni);

/* Null on a thread that is not Java's. Safe in any state. */
JNIEnv* jvm_jni(void);

/* A global reference to the group of the JVM's own threads, which an application that counts its threads leaves out. */
jobject jvm_system_group(JNIEnv* jni);

/* Makes the calling thread a daemon of the JVM's, in the main group if `group` is null. Returns null if that fails. */
JNIEnv* jvm_attach(const char* name, jobject group);
void jvm_detach(void);

/* Sleeps for whole milliseconds, as a blocked thread: the JVM's exit waits 300 ms for one that is in native code. One
 * thread at a time. */
void jvm_rest(uint64_t time_ns);

/* False inside a critical downcall, where a call into the JVM or a wait for it is fatal. */
bool jvm_may_be_called(JNIEnv* jni);

/* True between GetPrimitiveArrayCritical and its release, where JVMTI may be called but JNI may not. */
bool jvm_in_critical_region(JNIEnv* jni);

/* Deletes a local reference, as nothing does after an FFM downcall. In a critical region the method's return will. */
void jvm_drop(JNIEnv* jni, jobject reference);

/* A pointer that moves with the current Java thread, virtual or not. Reading is safe in any state. */
void* jvm_thread_data(void);
bool jvm_set_thread_data(JNIEnv* jni, void* data);

/* Clears the current thread's data, and marks the thread as one that jvm_env_of passes over. */
bool jvm_note_thread_end(JNIEnv* jni);

/* Returns null for a platform thread that has ended, or is about to. */
JNIEnv* jvm_env_of(JNIEnv* jni, jthread thread);

/* Returns null with an exception pending if memory has run out. */
jobjectArray jvm_loaded_classes(JNIEnv* jni);

typedef struct {
  /* Zero if the JVM cannot say just now. */
  uint64_t id;
  bool is_virtual;
} ThreadIdentity;

/* It calls JNI, which it is best to have done before a critical region. */
ThreadIdentity jvm_identify_thread(JNIEnv* jni);

uint64_t jvm_id_of(JNIEnv* jni, jthread thread);

/* JVMTI's bits for the thread's state; zero if the JVM cannot say. */
jint jvm_state_of(jthread thread);

/* What to give JVMTI for the current thread; pass it to jvm_drop afterwards. Null would mean the same, but before JDK
 * 23 the JVM then stops all virtual threads from coming and going, and waits for that in steps of 10 ms. */
jthread jvm_self(void);

bool jvm_is_virtual(JNIEnv* jni, jthread thread);

/* Zero for a virtual thread, and if the JVM cannot say. */
uint64_t jvm_cpu_ns_of(JNIEnv* jni, jthread thread);

/* The virtual thread that a platform thread carries, or else that thread itself. */
jthread jvm_mounted_on(jthread thread);

/* Leaves `name` alone if the JVM cannot say. */
void jvm_name_thread(JNIEnv* jni, char* name, size_t size);
