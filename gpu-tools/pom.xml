<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-gpu-tools</artifactId>
  <description>A small HIP and CUDA binding, the device tools and the examples.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
