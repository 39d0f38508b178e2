/* The probe's use of JNI and JVMTI, other than for stacks. Until jvm_connect, every thread counts as native. */
#pragma once

#include <jni.h>
#include <jvmti.h>

extern jvmtiEnv* jvmti;

/* Called once. Returns what the JVM lacks, or null. */
const char* jvm_connect(JNIEnv* jni, jclass hooks);

/* Null on a thread that is not Java's. Safe in any state. */
JNIEnv* jvm_jni(void);

/* False inside a critical downcall, where a call into the JVM or a wait for it is fatal. */
bool jvm_may_be_called(JNIEnv* jni);

/* A pointer that moves with the current Java thread, virtual or not. Reading is safe in any state. */
void* jvm_thread_data(void);
bool jvm_set_thread_data(void* data);

/* Returns the current Java thread's id. */
uint64_t jvm_describe_thread(JNIEnv* jni, char* name, size_t size);

bool jvm_is_virtual_thread(JNIEnv* jni);

/* Has Java open the trace, unless it has tried already. Returns whether it is open. */
bool jvm_demand_session(JNIEnv* jni);

void jvm_record_gc_pauses(void);

/* Rewrites the JVM's modified UTF-8 as standard UTF-8, in place. */
void jvm_standardize_text(char* text);
