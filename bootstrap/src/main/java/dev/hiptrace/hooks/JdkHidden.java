package dev.hiptrace.hooks;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Stands for {@code jdk.internal.vm.annotation.Hidden}, as {@link JdkUnsafe} does for its class.
 * The JVM leaves a method that has it out of stack traces.
 */
@Retention(RetentionPolicy.RUNTIME)
@interface JdkHidden {}
