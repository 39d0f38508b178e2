/* The native methods of HiptraceHooks that serve contexts and external ids. */
#pragma once

#include <jni.h>

jlong tag_hooks_reserve_context(JNIEnv* jni, jclass hooks, jint chars);

void tag_hooks_record_span(JNIEnv* jni, jclass hooks, jlong begin_ns, jboolean is_handed_over);

void tag_hooks_record_earlier_span(JNIEnv* jni, jclass hooks, jlong begin_ns, jlong end_ns, jlong thread_id,
                                   jstring thread_name, jboolean is_virtual);

void tag_hooks_count(JNIEnv* jni, jclass hooks, jint what);
