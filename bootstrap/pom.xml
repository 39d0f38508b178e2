<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-bootstrap</artifactId>
  <description>The API for applications, a no-op without the agent, and the hooks that instrumented code calls.</description>

  <properties>
    <!-- An application that depends on the API must still run on an old JDK. -->
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
