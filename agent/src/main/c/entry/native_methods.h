/* Looks for a GPU runtime before the application's native methods run, since any of them may have loaded one. */
#pragma once

#include <jvmti.h>

/* The handler of JVMTI's NativeMethodBind. */
void JNICALL native_method_bound(jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, void* address,
                                 void** new_address);
