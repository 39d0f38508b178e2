/* Has Java open the trace, which it tries once. Each function returns whether the trace is open. */
#pragma once

#include <jni.h>

/* Called once, with the class whose startSession does it. */
void opener_connect(JNIEnv* jni, jclass hooks);

/* Runs Java on this thread, so it is only for code that the JVM has called. `jni` may be null. */
bool opener_run(JNIEnv* jni);

/* For a vendor's callback, in which no Java may run: a new thread does it. This waits, unless `may_wait` is false. */
bool opener_ask(bool may_wait);
