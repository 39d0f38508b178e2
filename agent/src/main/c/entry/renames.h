/* Notices when a platform thread renames itself. Changing the class Thread would take the line numbers out of every
 * stack trace, so this stands in for the native method that its setName calls. */
#pragma once

#include <jni.h>

/* Called once, from a native method of a class in java.base, since from any other the JVM would warn. */
void renames_watch(JNIEnv* jni);
