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

  <properties>
    <parallelClasses>true</parallelClasses>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the device tools alone: the examples run without these. -->
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
