/**
 * Not for applications. The agent's build moves these classes to {@code java.lang}, where every
 * class loader and module can see them.
 */
package dev.hiptrace.hooks;
