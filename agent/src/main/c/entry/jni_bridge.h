/* Lets a JDK that has no FFM call the functions of exports.c. */
#pragma once

#include <jni.h>

/* Gives the Java class JniBridge its native methods. */
void jni_bridge_register(JNIEnv* jni, jclass hooks, jclass bridge);
