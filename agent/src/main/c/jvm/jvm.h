/* What this JVM can do, and what it knows of the running thread. Until jvm_connect, every thread counts as native. */
#pragma once

#include <jni.h>
#include <jvmti.h>

extern jvmtiEnv* jvmti;
extern bool jvm_has_virtual_threads;

/* Called once. Returns what the JVM lacks, or null. */
const char* jvm_connect(JNIEnv* jni);

/* Null on a thread that is not Java's. Safe in any state. */
JNIEnv* jvm_jni(void);

/* False inside a critical downcall, where a call into the JVM or a wait for it is fatal. */
bool jvm_may_be_called(JNIEnv* jni);

/* A pointer that moves with the current Java thread, virtual or not. Reading is safe in any state. */
void* jvm_thread_data(void);
bool jvm_set_thread_data(void* data);

/* Returns the current Java thread's id. */
uint64_t jvm_describe_thread(JNIEnv* jni, char* name, size_t size);

/* Returns null with an exception pending if memory has run out. */
jobjectArray jvm_loaded_classes(JNIEnv* jni);

bool jvm_is_virtual_thread(JNIEnv* jni);
