package dev.hiptrace;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes each call of a method a range, whether or not it uses a GPU. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Traced {
  /** The range's name; by default the class's and the method's. */
  String value() default "";

  /** The range's group; none by default. */
  String group() default "";
}
