<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-instrumentation</artifactId>
  <description>Finds Java code that calls GPUs and wraps it in scopes.</description>

  <properties>
    <!-- It runs inside the application's JVM. -->
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>22</maven.compiler.testRelease>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
    </dependency>
  </dependencies>
</project>
