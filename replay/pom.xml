<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-replay</artifactId>
  <description>The hiptrace command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-trace-format</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-gpu-tools</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
